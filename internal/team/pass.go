package team

import (
	"context"
	"errors"

	"daybook/events"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/version"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// scannedTexts is how many texts a pass remembers as free of secrets, in up to 40 MB. That saves most scans,
// because each revision repeats most of the one before.
const scannedTexts = 1 << 21

// A pass is one sync, from one cursor to the next. After a failure it can be run again, and goes on where it
// was. The cursor is stored only when the pass has ended.
type pass struct {
	cursor
	Local
	hub *hub

	end        uint64             // the stream's last sequence number, as far as is known
	onHub      map[events.ID]bool // the events that this pass has read there or sent
	sent       map[uint64]bool    // the messages that it has sent, and not yet read back
	tainted    map[uint64]bool    // the messages that it has read and that hold erased text
	messageIDs map[string]bool    // the message ids that it has read; only a replacement has one
	localIDs   map[events.ID]bool // the journal's events; read only when an event may have come before
	scanner    *secrets.Scanner

	pulled, pushed int
}

func newPass(l Local, c cursor) *pass {
	return &pass{
		cursor: c, Local: l, scanner: secrets.NewScanner(scannedTexts),
		onHub: map[events.ID]bool{}, sent: map[uint64]bool{}, tainted: map[uint64]bool{}, messageIDs: map[string]bool{},
	}
}

// restart forgets what is known of the hub. The pass then reads all of it, and sends whatever it lacks.
func (p *pass) restart() {
	p.cursor = cursor{Device: p.Local.Journal.Device(), Build: version.Current(), Unwraps: true}
	p.Ledger.Read(func(s *state.State) { p.Swept = s.LastErasure() })
	p.localIDs, p.end = nil, 0
	clear(p.onHub)
	clear(p.sent)
	clear(p.tainted)
	clear(p.messageIDs)
}

// outdated reports whether a local change has made the cursor invalid: an erasure, a recovery, a new device
// id, or a new build that may accept what the old one refused or passed over.
func (p *pass) outdated(ctx context.Context) bool {
	var erasure uint64
	p.Ledger.Read(func(s *state.State) { erasure = s.LastErasure() })
	return erasure != p.Swept || p.Device != p.Local.Journal.Device() || !p.Local.Journal.Holds(ctx, p.cursor.Journal) ||
		!p.Unwraps || p.Refused > 0 && p.Build != version.Current()
}

// run returns once the hub has the journal's events, and the journal has the hub's. It reads back what it
// pushed, so that the cursor points past it. If the stream is later purged or rolled back, the cursor's
// message is missing, and the next pass notices.
func (p *pass) run(ctx context.Context, h *hub) error {
	p.hub, p.localIDs = h, nil
	if p.outdated(ctx) {
		p.restart()
	}
	if err := p.exchange(ctx); err != nil {
		return err
	}
	for len(p.tainted) > 0 { // a replacement that a teammate sent first may hold what was erased here
		if err := p.scrub(ctx); err != nil {
			return err
		}
		if err := p.exchange(ctx); err != nil {
			return err
		}
	}
	p.cursor.Journal, p.Synced, p.Build = p.Local.Journal.Head(), events.At(clock.Now()), version.Current()
	return p.write(p.Dir)
}

// exchange pulls and pushes in turn, until it has pushed what the journal had at the start.
func (p *pass) exchange(ctx context.Context) error {
	due := p.Local.Journal.Head().Seq
	err := p.pull(ctx)
	for err == nil && p.Pushed < due {
		before := p.pushed
		err = p.push(ctx)
		behind, end := errors.Is(err, errBehind), p.end
		if behind || err == nil && p.pushed > before {
			if err = p.pull(ctx); err == nil && behind && p.end == end {
				return errBehind // an earlier publish is still on its way
			}
		}
	}
	return err
}
