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

// An arrival is an event on its way in, or a message that holds none.
type arrival struct {
	events.Entry
	event   events.Event
	message mark
	mine    bool  // it is on this device's subject
	err     error // why it is set aside
	wanted  bool
}

// vet checks what can be told from the arrival alone, so that every device comes to the same verdict.
func (a *arrival) vet() {
	if a.err != nil {
		return
	}
	// A counter near its end would leave no room for later events. No honest one outruns the
	// microseconds of the server's clock, and one that is just below them leaves room as they pass.
	if a.event, a.err = a.Vet(); a.err == nil && a.event.Lamport > uint64(time.Duration(a.message.Time).Microseconds()) {
		a.err = errors.New("its Lamport counter is too high")
	}
}

// scan refuses a secret. Redacting it would make another event under the same id.
func (a *arrival) scan() {
	if !a.wanted {
		return
	}
	if rules := secrets.Scan(&a.event); len(rules) > 0 {
		a.err = fmt.Errorf("it holds a secret (%s)", strings.Join(rules, ", "))
	}
}

// accepted returns each event of a batch that is to be committed, once. They keep their order, except that
// a revision follows its parent, which an erasure may have moved to the end of the stream.
func accepted(batch []arrival) (ordered []*arrival) {
	waiting := make(map[events.ID]*arrival, len(batch))
	for i := range slices.Backward(batch) {
		if a := &batch[i]; a.wanted && a.err == nil {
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

func inParallel(batch []arrival, step func(*arrival)) {
	var workers sync.WaitGroup
	for share := range slices.Chunk(batch, len(batch)/runtime.GOMAXPROCS(0)+1) {
		workers.Go(func() {
			for i := range share {
				step(&share[i])
			}
		})
	}
	workers.Wait()
}
