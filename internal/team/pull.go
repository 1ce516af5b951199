package team

import (
	"context"
	"errors"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/projections/state"
)

// Limits of one batch. They are small because reads of the state wait while a batch is folded in.
const batchEvents, batchBytes = 4000, 16 << 20

// errCopied means that another journal writes under this one's device id.
var errCopied = errors.New("this journal is a copy of another")

var errNotShared = errors.New("it names a memory that is not shared")

// pull takes in the messages after the cursor, or all of them if the stream is not the one it was.
func (p *pass) pull(ctx context.Context) error {
	info, err := p.hub.bind(ctx)
	if err != nil {
		return err
	}
	same, err := p.hub.contains(ctx, info.State, p.Pulled)
	if err != nil {
		return err
	}
	if !same || p.Stream != info.Created.UnixNano() {
		p.restart()
		p.Stream = info.Created.UnixNano()
	}
	if err := p.readUpTo(ctx, info.State.LastSeq); err != nil || len(p.sent) == 0 {
		return err
	}
	p.restart() // it acknowledged a message that it no longer has
	return p.pull(ctx)
}

func (p *pass) readUpTo(ctx context.Context, end uint64) error {
	const task = "Pulling the team's events"
	defer p.Progress(task, 0, 0)

	var batch []incoming
	last, size := p.Pulled, 0
	ahead := newIncomingBatch(nil, last, p.scanner)
	// advance starts to validate the batch, and commits the one before it.
	advance := func() error {
		due := ahead
		ahead, batch, size = newIncomingBatch(batch, last, p.scanner), nil, 0
		return p.commitBatch(ctx, due)
	}
	for m, err := range p.hub.read(ctx, last.Seq, end) {
		if err != nil {
			return err
		}
		p.messageIDs[m.id] = true
		if last = m.position; p.sent[m.Seq] && m.subject == p.hub.subject(p.Device) {
			delete(p.sent, m.Seq)
		} else {
			batch, size = append(batch, p.unpack(m)...), size+len(m.data)
		}
		if len(batch) >= batchEvents || size >= batchBytes {
			p.Progress(task, int(p.Pulled.Seq), int(end))
			if err := advance(); err != nil {
				return err
			}
		}
	}
	if err := advance(); err != nil {
		return err
	}
	p.end = max(last.Seq, end)
	return p.commitBatch(ctx, ahead)
}

func (p *pass) unpack(m message) []incoming {
	member, err := sender(m.subject)
	var in payload
	if err == nil {
		in, err = parsePayload(m.data)
	}
	if err != nil {
		return []incoming{{Entry: events.Entry{Via: member}, message: m.position, err: err}}
	}
	items, mine := make([]incoming, len(in.Events)), m.subject == p.hub.subject(p.Device)
	for i, e := range in.Events {
		items[i] = incoming{Entry: e.entry(member), message: m.position, mine: mine}
	}
	return items
}

// commitBatch commits the events that are valid, shared and new, and moves the cursor past them.
func (p *pass) commitBatch(ctx context.Context, d *incomingBatch) error {
	d.validating.Wait()
	batch := d.items
	for i := range batch {
		if err := p.choose(ctx, &batch[i]); err != nil {
			return err
		}
	}

	var entries []events.Entry
	var opened []events.Event
	copied := false
	for _, a := range inCommitOrder(batch) {
		entries, opened = append(entries, a.Entry), append(opened, a.event)
		copied = copied || a.mine && a.event.Device == p.Device
	}
	if len(opened) > 0 {
		if err := p.Ledger.Receive(ctx, entries, opened); err != nil {
			return err
		}
		p.pulled += len(opened)
		if opened[0].Seq == p.Pushed+1 {
			p.Pushed += uint64(len(opened))
		}
	}
	for _, a := range batch {
		if a.err != nil {
			p.setAside(api.SetAside{Message: a.message.Seq, Member: a.Via, Event: a.event.ID.String(), Reason: a.err.Error()})
		} else if a.accepted {
			p.onHub[a.event.ID] = true
		}
	}
	p.Pulled = d.last
	if copied {
		return errCopied
	}
	return nil
}

// choose decides whether to accept a valid event, by what the journal already has.
func (p *pass) choose(ctx context.Context, a *incoming) (err error) {
	e := &a.event
	var m *events.Memory
	var erased bool
	p.Ledger.Read(func(s *state.State) { m, erased = s.Folded(e.Key), s.ErasedKey(e.Key) })
	switch {
	case erased && e.Type != events.MemoryErased:
		p.tainted[a.message.Seq], a.err = true, nil
	case a.err != nil, p.onHub[e.ID], !p.concerns(e, m):
	case m != nil && !m.Shared && !p.hub.shares(m.Record.Category):
		a.err = errNotShared
	case e.Type.IsRevision() && e.Outranks(m): // so the journal cannot have it
		a.accept()
	case e.Type == events.MemoryCued && m != nil && !hasCueSet(m, e.ID), e.Type.IsMark() && m != nil && !hasMark(m, e.ID):
		a.accept()
	default:
		if p.localIDs == nil {
			p.localIDs, err = p.readLocalIDs(ctx)
		}
		p.onHub[e.ID] = p.localIDs[e.ID]
		if !p.localIDs[e.ID] {
			a.accept()
		}
	}
	return err
}

func hasCueSet(m *events.Memory, event events.ID) bool {
	return slices.ContainsFunc(m.CueSets, func(set events.CueSet) bool { return set.Event.ID == event })
}

func hasMark(m *events.Memory, event events.ID) bool {
	return slices.ContainsFunc(m.Marks, func(mark events.Mark) bool { return mark.Event.ID == event })
}

// concerns reports whether an event is of a category that this device shares. The erasure of a memory
// that came from the team always does.
func (p *pass) concerns(e *events.Event, m *events.Memory) bool {
	return p.hub.shares(e.Category()) || e.Type == events.MemoryErased && m != nil && m.Shared
}

func (p *pass) readLocalIDs(ctx context.Context) (map[events.ID]bool, error) {
	localIDs := map[events.ID]bool{}
	for entry, err := range p.Local.Journal.Entries(ctx, 1) {
		var envelope events.Envelope
		if err == nil {
			envelope, err = events.Entry{Envelope: entry.Envelope}.Header()
		}
		if err != nil {
			return nil, err
		}
		localIDs[envelope.ID] = true
	}
	return localIDs, nil
}
