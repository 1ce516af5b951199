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

// scannedTexts is how many a pass remembers, in up to 40 MB. Each revision repeats most of the one before.
const scannedTexts = 1 << 21

// A pass takes a journal and a hub from one cursor to the next. After a failure it can be run again, and
// goes on where it was. Only a pass that has ended is stored.
type pass struct {
	cursor
	Local
	hub *hub

	end     uint64             // the stream's last sequence number, as far as is known
	onHub   map[events.ID]bool // the events that this pass has read there or sent
	sent    map[uint64]bool    // the messages that it has sent, and not yet read back
	tainted map[uint64]bool    // those that it has read, and that hold text which was erased
	named   map[string]bool    // the ids of those that it has read; only a replacement has one
	held    map[events.ID]bool // the journal's events; read only when an event may have come before
	scanner *secrets.Scanner

	pulled, pushed int
}

func newPass(l Local, c cursor) *pass {
	return &pass{
		cursor: c, Local: l, scanner: secrets.NewScanner(scannedTexts),
		onHub: map[events.ID]bool{}, sent: map[uint64]bool{}, tainted: map[uint64]bool{}, named: map[string]bool{},
	}
}

// restart forgets what is known of the hub. The pass then reads all of it, and sends whatever it lacks.
func (p *pass) restart() {
	p.cursor = cursor{Device: p.Local.Journal.Device(), Build: version.Current()}
	p.Ledger.Read(func(s *state.State) { p.Swept = s.LastErasure() })
	p.held, p.end = nil, 0
	clear(p.onHub)
	clear(p.sent)
	clear(p.tainted)
	clear(p.named)
}

// outdated reports whether the cursor says too much, whatever the hub holds.
func (p *pass) outdated(ctx context.Context) bool {
	var erasure uint64
	p.Ledger.Read(func(s *state.State) { erasure = s.LastErasure() })
	return erasure != p.Swept || p.Device != p.Local.Journal.Device() || !p.Local.Journal.Holds(ctx, p.cursor.Journal) ||
		p.Refused > 0 && p.Build != version.Current()
}

// run returns once the hub has the journal's events, and the journal has the hub's. What was pushed is
// read back, so that the last message read vouches for it: a stream that is purged or rolled back
// loses that one too.
func (p *pass) run(ctx context.Context, h *hub) error {
	p.hub, p.held = h, nil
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
				return errBehind // of a write that is still on its way
			}
		}
	}
	return err
}
