// Package journal keeps a project's events in an embedded NATS JetStream stream, with a continuous
// backup file beside it.
//
// An event is committed once the stream has acknowledged it, which it does after fsync. It is in the
// backup too before Append returns, unless the backup is failing. JetStream can silently lose events
// to a damaged block, so Open compares the two copies and refills either from the other.
//
// JetStream does not lock its store: the caller must make sure that only one process has a journal
// directory open.
package journal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"daybook/events"
	"daybook/journal/internal/compact"
)

// Options configure Open.
type Options struct {
	Dir       string // the journal directory
	BackupDir string // holds the continuous backups of all the user's journals
	Log       *slog.Logger

	// Thorough makes Open compare every event of the two copies, not just their heads.
	Thorough bool
	Recovery
	// Origin is the same for the journals of all clones of a repository, or empty.
	Origin string
	// Guests lists the subjects on which connections from Dial may publish.
	Guests []string
	// ReadOnly, if set, is the reason to open the journal as its files are now and change none of them. That is
	// safe while another process has it open. The backup is not used.
	ReadOnly error
}

// A Head identifies a journal's content: two journals with the same head hold the same events.
type Head struct {
	Seq  uint64
	Hash events.Hash
}

// A Journal is safe for concurrent use.
type Journal struct {
	opts     Options
	device   events.ID
	fresh    bool     // this home has no backup of the journal yet
	returned bool     // another home opened it last, so the backup may be behind
	recovery Recovery // the part of opts.Recovery that is not done yet
	repaired string   // what Open had to do
	stream   *stream
	readOnly error
	retry    time.Time // the earliest time to open a read-only journal again

	otherHomes []home // that have opened it

	mu        sync.Mutex // serialises appends, and guards the fields below
	head      Head
	lamport   uint64
	backup    backup
	consumers []*Consumer
	broken    error                          // set by an append whose outcome is unknown; only reopening finds out
	base      func(*events.Event) uint64     // see ShareHistory
	written   map[events.Key]compact.History // of the revision of each memory that was committed last

	recentMu sync.Mutex // guards recent; it may be taken while mu is held
	recent   *compact.Reader
}

// Open opens the journal in opts.Dir, creating it if there is none. It repairs damage and finishes
// erasures. Where it cannot, or cannot write, the journal is read-only and has the events that are intact.
func Open(ctx context.Context, opts Options) (*Journal, error) {
	if opts.Log == nil {
		opts.Log = slog.New(slog.DiscardHandler)
	}
	if opts.ReadOnly != nil {
		j := &Journal{opts: opts}
		if err := j.openReadOnly(ctx, opts.ReadOnly); err != nil {
			return nil, fmt.Errorf("read the journal: %w", err)
		}
		return j, nil
	}
	if err := os.MkdirAll(opts.Dir, 0o700); err != nil {
		return nil, err
	}
	j := &Journal{opts: opts, recovery: opts.Recovery}
	if err := j.identify(); err != nil {
		return nil, fmt.Errorf("open the journal: %w", err)
	}
	err := j.probe()
	if err == nil {
		err = j.reconcile(ctx)
	}
	switch {
	case err == nil && opts.Recover != "" && !opts.Salvage:
		j.dropOrphan(opts.Recover)
	case err != nil && ctx.Err() == nil && !errors.Is(err, events.ErrNewerFormat) && !errors.Is(err, ErrOtherEvents):
		err = j.openReadOnly(ctx, err)
	}
	if err != nil {
		return nil, fmt.Errorf("open the journal: %w", err)
	}
	if j.readOnly == nil {
		j.dropSurplus(ctx)
	}
	return j, nil
}

// Close stops the embedded server. Consumers must have returned.
func (j *Journal) Close() {
	j.stream.close()
	if j.readOnly == nil && j.broken == nil {
		j.writeCheckpoint(checkpoint{j.head, true})
	}
}

// Head returns the last committed event's place and hash.
func (j *Journal) Head() Head {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.head
}

// Repaired says what damage Open found and repaired, or returns "".
func (j *Journal) Repaired() string { return j.repaired }

// Backup returns the path of the continuous backup and, while it is behind, the cause.
func (j *Journal) Backup() (path string, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.backup.path, j.backup.err
}

// Conn returns the process's own connection to the embedded server.
func (j *Journal) Conn() *nats.Conn { return j.stream.conn }

// Dial returns a raw connection to the embedded server for a guest. It can publish on
// Options.Guests and receive replies, but cannot reach the stream.
func (j *Journal) Dial() (net.Conn, error) { return j.stream.server.InProcessConn() }

// ErrBroken marks a journal that takes no more writes until it is opened again.
var ErrBroken = errors.New("the journal could not store the event")
