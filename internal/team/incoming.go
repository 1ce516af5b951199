package team

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/secrets"
)

// An incoming is an event that was read from the hub, or a message that holds none.
type incoming struct {
	events.Entry
	event    events.Event
	message  position
	mine     bool     // it is on this device's subject
	secrets  []string // the rules that found one
	err      error    // why it is set aside
	accepted bool
}

// validate checks what can be told from the event alone, so that every device comes to the same verdict.
func (a *incoming) validate(scanner *secrets.Scanner) {
	if a.err != nil {
		return
	}
	a.Entry = unwrap(a.Entry)
	a.event, a.err = a.Vet()
	if a.err != nil {
		return
	}
	// A counter near its maximum would leave no room for later events. No honest counter exceeds the server's
	// clock in microseconds, and that limit keeps rising, so there is always room.
	if a.event.Lamport > uint64(time.Duration(a.message.Time).Microseconds()) {
		a.err = errors.New("its Lamport counter is too high")
	}
	a.secrets = scanner.Scan(&a.event)
}

// accept chooses the event to be committed, unless it has a secret. Redacting that would make another event
// under the same id.
func (a *incoming) accept() {
	a.accepted = len(a.secrets) == 0
	if !a.accepted {
		a.err = fmt.Errorf("it holds a secret (%s)", strings.Join(a.secrets, ", "))
	}
}

// An incomingBatch is validated in the background while an earlier one is committed.
type incomingBatch struct {
	items      []incoming
	last       position // the message that it ends with
	validating sync.WaitGroup
}

func newIncomingBatch(items []incoming, last position, scanner *secrets.Scanner) *incomingBatch {
	d := &incomingBatch{items: items, last: last}
	for share := range slices.Chunk(items, len(items)/runtime.GOMAXPROCS(0)+1) {
		d.validating.Go(func() {
			for i := range share {
				share[i].validate(scanner)
			}
		})
	}
	return d
}

// inCommitOrder returns each event of a batch that is to be committed, once. They keep their order, except that
// a revision follows its parent, which an erasure may have moved to the end of the stream.
func inCommitOrder(batch []incoming) (ordered []*incoming) {
	waiting := make(map[events.ID]*incoming, len(batch))
	for i := range slices.Backward(batch) {
		if a := &batch[i]; a.accepted {
			waiting[a.event.ID] = a
		}
	}
	for i := range batch {
		start := len(ordered)
		for a := waiting[batch[i].event.ID]; a != nil; a = waiting[a.event.Parent] {
			delete(waiting, a.event.ID)
			ordered = append(ordered, a)
		}
		slices.Reverse(ordered[start:])
	}
	return ordered
}
