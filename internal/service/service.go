// Package service is the one process per project that holds the journal. It answers clients over a
// unix socket, runs the consumers, and exits when it is idle, replaced or no longer reachable.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"daybook/hooks"
	"daybook/internal/activity"
	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/config"
	"daybook/internal/host/claude/plugin"
	"daybook/internal/ledger"
	"daybook/internal/lib/version"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/recall/stale"
	"daybook/internal/secrets"
	"daybook/internal/team"
	"daybook/journal"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

// Options configure Run.
type Options struct {
	Project project.Project
	Idle    time.Duration // without a request, after which the service exits; zero for never
}

// Reasons for which a service stops.
var (
	errAsked = errors.New("asked to stop")
	errIdle  = errors.New("idle")
	errGone  = errors.New("the journal directory is gone")
)

// held keeps the lock until the process exits, so that whoever waits for the lock has waited for that.
var held *flock.Flock //nolint:unused // being referenced keeps its file open

// Run serves a project until there is a reason to stop. The process must exit when it returns.
func Run(ctx context.Context, opts Options) (err error) {
	if held, err = acquire(ctx, opts.Project.JournalDir); err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(cappedLog(filepath.Join(opts.Project.JournalDir, client.LogFile)), nil))
	if err := opts.Project.Register(); err != nil {
		log.Error("the project could not be listed", "error", err)
	}
	for how, again := (opening{}), true; again && ctx.Err() == nil; how, again = how.after(err) {
		if err = serve(ctx, opts, log, how); ledger.JournalFailed(err) {
			log.Error("the journal failed", "cause", err)
		}
	}
	if errors.Is(err, errAsked) || errors.Is(err, errIdle) || errors.Is(err, errGone) || ctx.Err() != nil {
		return nil //nolint:nilerr // these are reasons to stop, not failures
	}
	return err
}

// leaving is how long a service that holds the lock is given to exit.
const leaving = 250 * time.Millisecond

// acquire takes the journal's lock, from an older service if need be.
func acquire(ctx context.Context, dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if info := client.ReadInfo(dir); info.Dir == dir && version.Current().Newer(info.Version) {
		if _, err := client.Stop(dir); err != nil {
			return nil, fmt.Errorf("replace the service of version %s: %w", info.Version, err)
		}
	}
	// Clients share the lock to see whether it is free, and a crowd of them can do so for long.
	lock := client.Lock(dir)
	for began := time.Now(); ; time.Sleep(time.Millisecond) {
		mine, err := lock.TryLock()
		if mine {
			return lock, nil
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("lock the journal: %w", err)
		}
		if time.Since(began) > leaving && client.Running(dir) {
			info := client.ReadInfo(dir)
			return nil, fmt.Errorf(`a service is already running (process %d on %s); end it with "daybook stop"`, info.PID, info.Host)
		}
	}
}

// A service is one opening of the journal.
type service struct {
	Options
	log     *slog.Logger
	stop    context.CancelCauseFunc
	journal *journal.Journal
	opening opening
	config  *config.Files
	notices notice.Board
	ops     map[string]operation

	requests requests
	workers  sync.WaitGroup
	logFiles logFiles
	progress atomic.Pointer[rpc.Progress]

	// ready is closed once either the fields below it or failure are set. The socket opens first, so
	// that a client sees progress while a long journal is read.
	ready     chan struct{}
	failure   error
	troubled  bool // the journal opened with warnings
	ledger    *ledger.Ledger
	activity  activity.Log
	stale     *stale.Checker
	hooks     *hooks.Handler
	enforce   consumers.Enforce
	capturing capturing
	team      *team.Syncer
	consumers []*journal.Consumer
}

// serve opens the journal, serves it, and returns the reason why it stopped.
func serve(ctx context.Context, opts Options, log *slog.Logger, how opening) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	snapshot := make(chan *ledger.Snapshot, 1)
	go func() { snapshot <- ledger.ReadSnapshot(opts.Project.JournalDir) }()
	j, err := journal.Open(ctx, journal.Options{
		Dir: opts.Project.JournalDir, BackupDir: project.BackupDir(),
		Log: log, Thorough: how.thorough, Recovery: how.Recovery, Origin: opts.Project.Origin(),
		Guests: []string{rpc.Prefix + "*"},
	})
	if err != nil {
		return err
	}
	s := &service{Options: opts, log: log, stop: stop, journal: j, opening: how, ready: make(chan struct{})}
	s.config, s.notices = config.For(opts.Project.Root), notice.NewBoard(opts.Project.JournalDir, log)
	s.ops = s.operations()
	door, err := s.listen(ctx)
	if err != nil {
		j.Close()
		return err
	}

	if s.failure = s.open(ctx, <-snapshot); s.failure != nil {
		stop(s.failure)
	}
	close(s.ready)
	s.watch(ctx, door)
	if errors.Is(context.Cause(ctx), errGone) {
		// Another journal may be at that path by now, and a clean stop would write into it.
		door.close()
		return errGone
	}
	s.requests.drain()
	s.workers.Wait()
	if s.hooks != nil {
		s.hooks.Close()
	}
	if s.ledger != nil {
		s.ledger.Close()
	}
	_ = j.Conn().Flush() // the last replies
	door.close()
	j.Close()
	return context.Cause(ctx)
}

func (s *service) open(ctx context.Context, snapshot *ledger.Snapshot) (err error) {
	s.ledger, err = ledger.Open(ctx, ledger.Options{
		Project: s.Project, Journal: s.journal, Snapshot: snapshot, Notices: s.notices, Progress: s.setProgress, Log: s.log,
	})
	if err != nil {
		return err
	}
	keep := time.Duration(s.config.Load().Logging.RetentionDays) * 24 * time.Hour
	if stream, err := s.journal.Activity(ctx, keep); err != nil {
		s.log.Error("activity is not being recorded", "error", err)
	} else {
		s.activity.Stream = stream
	}
	s.stale = stale.New(s.ledger, s.Project, s.log)
	s.hooks = hooks.NewWith(s.ledger, s.stale, s.Project, s.config, s.notices, s.activity, s.housekeep)
	s.enforce = consumers.Enforce{Ledger: s.consumerLedger(), Live: s.hooks.Live}
	var firstProposal, head uint64
	s.ledger.Read(func(st *state.State) { firstProposal, head = st.FirstPending(), st.Seq() })
	if err := errors.Join(
		s.consume(ctx, consumers.Dedup{Ledger: s.consumerLedger()}, firstProposal),
		s.consume(ctx, s.enforce, head+1), // its first pass stands for all that came before
		s.startCapture(ctx, head+1),       // and so does this one's
	); err != nil {
		return err
	}
	s.applyLimits(ctx)
	s.announceWarnings()
	s.team = team.New(team.Local{
		Ledger: s.ledger, Journal: s.journal, Dir: s.Project.JournalDir, Notices: s.notices, Progress: s.setProgress,
	}, s.eraseCondemned)
	s.workers.Go(func() { s.keepInStep(ctx) })
	s.workers.Go(secrets.Warm)
	s.workers.Go(func() { s.stale.Run(ctx) })
	s.workers.Go(func() { s.keepLogFiles(ctx) })
	s.workers.Go(func() { s.refreshPlugin(plugin.Dir()) })
	return nil
}

func (s *service) consume(ctx context.Context, h journal.Handler, from uint64) error {
	c, err := s.journal.Consume(ctx, h, from)
	if err != nil {
		return err
	}
	s.consumers = append(s.consumers, c)
	s.workers.Go(func() {
		if err := c.Run(ctx); err != nil {
			s.stop(err)
		}
	})
	return nil
}

// applyLimits logs its failure and nothing more: enforcement never fails what led to it.
func (s *service) applyLimits(ctx context.Context) {
	if err := s.enforce.Pass(ctx); err != nil && !errors.Is(err, journal.ErrReadOnly) {
		s.log.Error("the limits could not be applied", "error", err)
	}
}

func (s *service) setProgress(task string, done, total int) {
	if done >= total {
		s.progress.Store(nil)
		return
	}
	s.progress.Store(&rpc.Progress{Task: task, Done: done, Total: total})
}
