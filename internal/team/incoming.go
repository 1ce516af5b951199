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
	mine    bool     // it is on this device's subject
	secrets []string // the rules that found one
	err     error    // why it is set aside
	wanted  bool
}

// vet checks what can be told from the arrival alone, so that every device comes to the same verdict.
func (a *arrival) vet(scanner *secrets.Scanner) {
	if a.err != nil {
		return
	}
	if a.event, a.err = a.Vet(); a.err != nil {
		return
	}
	// A counter near its end would leave no room for later events. No honest one outruns the
	// microseconds of the server's clock, and one that is just below them leaves room as they pass.
	if a.event.Lamport > uint64(time.Duration(a.message.Time).Microseconds()) {
		a.err = errors.New("its Lamport counter is too high")
	}
	a.secrets = scanner.Scan(&a.event)
}

// want marks an arrival as new, unless it has a secret. Redacting that would make another event under
// the same id.
func (a *arrival) want() {
	if a.wanted = len(a.secrets) == 0; !a.wanted {
		a.err = fmt.Errorf("it holds a secret (%s)", strings.Join(a.secrets, ", "))
	}
}

// A delivery is a batch of arrivals, which are vetted in the background while an earlier one is committed.
type delivery struct {
	arrivals []arrival
	last     mark // the message that it ends with
	vetting  sync.WaitGroup
}

func newDelivery(arrivals []arrival, last mark, scanner *secrets.Scanner) *delivery {
	d := &delivery{arrivals: arrivals, last: last}
	for share := range slices.Chunk(arrivals, len(arrivals)/runtime.GOMAXPROCS(0)+1) {
		d.vetting.Go(func() {
			for i := range share {
				share[i].vet(scanner)
			}
		})
	}
	return d
}

// accepted returns each event of a batch that is to be committed, once. They keep their order, except that
// a revision follows its parent, which an erasure may have moved to the end of the stream.
func accepted(batch []arrival) (ordered []*arrival) {
	waiting := make(map[events.ID]*arrival, len(batch))
	for i := range slices.Backward(batch) {
		if a := &batch[i]; a.wanted {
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
