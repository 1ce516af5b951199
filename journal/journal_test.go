package journal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

func scratch(t *testing.T) Options {
	dir := t.TempDir()
	return Options{Dir: filepath.Join(dir, "journal"), BackupDir: filepath.Join(dir, "backups"), Guests: []string{"daybook.*"}}
}

// with opens a journal for the length of f.
func with(t *testing.T, opts Options, f func(*Journal)) {
	t.Helper()
	j, err := Open(t.Context(), opts)
	require.NoError(t, err)
	defer j.Close()
	f(j)
}

func text(seq int) string { return fmt.Sprintf("fact-%04d.", seq) }

func texts(from, to int) (all []string) {
	for seq := from; seq <= to; seq++ {
		all = append(all, text(seq))
	}
	return all
}

func add(t *testing.T, j *Journal, reasons ...string) []events.Event {
	t.Helper()
	var batch []events.Event
	for _, reason := range reasons {
		batch = append(batch, events.Command{Reason: reason}.Event(events.ConfigChanged))
	}
	require.NoError(t, j.Append(t.Context(), batch))
	return batch
}

func reasons(t *testing.T, j *Journal) (all []string) {
	t.Helper()
	for e, err := range j.Read(t.Context(), 1) {
		require.NoError(t, err)
		all = append(all, e.Body.Reason)
	}
	return all
}

func faults(t *testing.T, j *Journal) []Fault {
	t.Helper()
	report, err := j.Verify(t.Context())
	require.NoError(t, err)
	return report.Faults
}

func TestAppendedEventsAreReadInOrderAfterReopening(t *testing.T) {
	opts := scratch(t)
	var head Head
	with(t, opts, func(j *Journal) {
		add(t, j, text(1))
		add(t, j, texts(2, 40)...) // an atomic batch
		head = j.Head()
	})
	with(t, opts, func(j *Journal) {
		assert.Equal(t, head, j.Head())
		assert.Empty(t, j.Repaired())
		assert.Equal(t, texts(1, 40), reasons(t, j))
		assert.EqualValues(t, 41, add(t, j, text(41))[0].Lamport)
		assert.Empty(t, faults(t, j))
		huge := events.Command{Reason: strings.Repeat("x", 1<<20)}.Event(events.ConfigChanged)
		require.ErrorContains(t, j.Append(t.Context(), []events.Event{huge}), "larger than the limit")
	})
}

// picky fails on one event.
type picky struct {
	mu              sync.Mutex
	handled, parked []string
}

func (*picky) Name() string         { return "picky" }
func (*picky) Types() []events.Type { return []events.Type{events.ConfigChanged} }

func (p *picky) Handle(_ context.Context, batch []events.Event) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var done []string
	for _, e := range batch {
		if done = append(done, e.Body.Reason); e.Body.Reason == text(2) {
			return errors.New("no")
		}
	}
	p.handled = append(p.handled, done...)
	return nil
}

func (p *picky) Park(_ context.Context, e events.Event, _ error) error {
	p.parked = append(p.parked, e.Body.Reason)
	return nil
}

func TestAConsumerParksABadEventAndStartsWhereItIsTold(t *testing.T) {
	opts := scratch(t)
	with(t, opts, func(j *Journal) { add(t, j, texts(1, 4)...) })
	for range 2 { // what was acknowledged before is delivered again
		with(t, opts, func(j *Journal) {
			h := new(picky)
			c, err := j.Consume(t.Context(), h, 2)
			require.NoError(t, err)
			ctx, stop := context.WithCancel(t.Context())
			done := make(chan error)
			go func() { done <- c.Run(ctx) }()
			require.Eventually(t, func() bool { _, lag, _ := c.Status(); return lag == 0 }, time.Minute, time.Millisecond)
			stop()
			require.NoError(t, <-done)
			assert.Equal(t, texts(3, 4), h.handled)
			assert.Equal(t, texts(2, 2), h.parked)
		})
	}
}

func TestAGuestCannotReachTheStreamAndNoPortIsOpen(t *testing.T) {
	with(t, scratch(t), func(j *Journal) {
		assert.Nil(t, j.stream.server.Addr())
		conn, err := j.Dial()
		require.NoError(t, err)
		defer conn.Close()
		in := bufio.NewReader(conn)
		_, err = in.ReadString('\n') // INFO
		require.NoError(t, err)
		fmt.Fprint(conn, "CONNECT {\"verbose\":false}\r\n")
		for _, line := range []string{"PUB journal.memory.created 0\r\n", "PUB $JS.API.STREAM.DELETE.JOURNAL 0\r\n", "SUB journal.> 1"} {
			fmt.Fprint(conn, line+"\r\n")
			reply := "PING\r\n"
			for reply == "PING\r\n" && err == nil {
				reply, err = in.ReadString('\n')
			}
			assert.Contains(t, reply, "Permissions Violation")
		}
	})
}

func TestAMovedJournalKeepsItsDeviceAndACopyGetsItsOwn(t *testing.T) {
	opts := scratch(t)
	var device events.ID
	with(t, opts, func(j *Journal) { device = add(t, j, text(1))[0].Device })
	moved, copied := opts, opts
	moved.Dir, copied.Dir = opts.Dir+"-moved", opts.Dir+"-copy"
	require.NoError(t, os.CopyFS(copied.Dir, os.DirFS(opts.Dir)))
	require.NoError(t, os.Rename(opts.Dir, moved.Dir))
	with(t, moved, func(j *Journal) { assert.Equal(t, device, add(t, j, "moved")[0].Device) })
	with(t, copied, func(j *Journal) {
		assert.NotEqual(t, device, add(t, j, "copied")[0].Device)
		assert.Equal(t, []string{text(1), "copied"}, reasons(t, j))
		assert.Empty(t, j.Repaired())
		assert.Empty(t, faults(t, j))
	})
	with(t, moved, func(j *Journal) { assert.Equal(t, []string{text(1), "moved"}, reasons(t, j)) })
}
