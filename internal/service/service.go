// Package service is the one process per project that holds the journal. It answers clients over a
// unix socket, opens the journal again when that is needed, and exits when it is idle, replaced or no
// longer reachable. What a request does is up to package ops.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/embedding/modelcache"
	"daybook/internal/host/contract"
	"daybook/internal/ledger"
	"daybook/internal/lib/version"
	"daybook/internal/project"
	"daybook/internal/service/ops"
	"daybook/journal"
)

// Options configure Run.
type Options struct {
	Project project.Project
	Hosts   contract.Set
	Idle    time.Duration // without a request, after which the service exits; zero for never
}

// Reasons for which a service stops.
var (
	errAsked  = errors.New("asked to stop")
	errReopen = errors.New("the journal is being opened again")
	errIdle   = errors.New("idle")
	errGone   = errors.New("the project or its journal directory is gone")
)

// processLock keeps the lock until the process exits, so that whoever waits for the lock has waited for that.
var processLock *flock.Flock

// busyLock is shared whenever the process has no socket, up to its exit. Without it clients only give up
// sooner, so a failure to take it is ignored.
var busyLock *flock.Flock

// Run serves a project until there is a reason to stop. The process must exit when it returns.
func Run(ctx context.Context, opts Options) (err error) {
	dir := opts.Project.JournalDir
	// JetStream would start despite a file that it cannot open, and fail at the first write.
	if err := cmp.Or(client.CheckOwner(opts.Project), client.CheckFiles(dir, filepath.Join(dir, client.StoreDir))); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if info := client.ReadInfo(dir); info.Serves(dir) && version.Current().Newer(info.Version) {
		if _, err := client.Stop(dir); err != nil {
			return fmt.Errorf("replace the service of version %s: %w", info.Version, err)
		}
	}
	busyLock = client.BusyLock(dir)
	_ = busyLock.RLock()
	processLock, err = acquire(ctx, dir)
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(cappedLog(filepath.Join(dir, client.LogFile)), nil))
	if moved := relocate(opts.Project, log); moved.JournalDir != dir {
		_ = processLock.Close()
		_ = busyLock.Close()
		opts.Project = moved
		return Run(ctx, opts)
	}
	if err := opts.Project.Register(); err != nil {
		log.Error("the project could not be listed", "error", err)
	}
	var retained ops.Retained
	for how := new(ops.OpenOptions); how != nil && ctx.Err() == nil; {
		how, err = serve(ctx, opts, log, *how, &retained)
		if ledger.JournalFailed(err) {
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

// acquire takes the journal's lock.
func acquire(ctx context.Context, dir string) (*flock.Flock, error) {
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

// A service serves one opening of the journal. It is the ops.Process of its server.
type service struct {
	Options
	stop    context.CancelCauseFunc
	journal *journal.Journal

	requests requests
	progress atomic.Pointer[rpc.Progress]
	next     atomic.Pointer[ops.OpenOptions] // set by Reopen

	// ready is closed once either server or failure is set. The socket opens first, so that a client
	// sees progress while a long journal is read.
	ready   chan struct{}
	server  *ops.Server
	failure error
}

// serve opens the journal and serves it. It returns the reason why it stopped and, if the journal is to
// be opened again, how.
func serve(ctx context.Context, opts Options, log *slog.Logger, how ops.OpenOptions, retained *ops.Retained) (next *ops.OpenOptions, reason error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	snapshot := make(chan *ledger.Snapshot, 1)
	go func() { snapshot <- ledger.ReadSnapshot(opts.Project.JournalDir) }()
	j, err := journal.Open(ctx, journal.Options{
		Dir: opts.Project.JournalDir, BackupDir: project.BackupDir(),
		Log: log, Thorough: how.Thorough, Recovery: how.Recovery, Origin: opts.Project.Origin(),
		Guests: []string{rpc.Prefix + "*"},
	})
	if err != nil {
		return afterFailure(how, err), err
	}
	s := &service{Options: opts, stop: stop, journal: j, ready: make(chan struct{})}
	socket, err := s.listen(ctx, log)
	if err != nil {
		j.Close()
		return nil, err
	}
	_ = busyLock.Unlock()

	s.server, s.failure = ops.Start(ctx, ops.Options{
		Project: opts.Project, Hosts: opts.Hosts, Journal: j, Opened: how, Snapshot: <-snapshot, Retained: retained, Process: s, Log: log,
		ModelPath: modelcache.User().Path(),
	})
	if s.failure != nil {
		stop(s.failure)
	}
	close(s.ready)
	s.watch(ctx, socket)
	reason = context.Cause(ctx)
	if errors.Is(reason, errGone) {
		// Another journal may be at that path by now, and a clean stop would write into it.
		socket.close()
		return nil, reason
	}
	s.requests.drain()
	if s.server != nil {
		s.server.Close()
	}
	_ = j.Conn().Flush() // the last replies
	_ = busyLock.RLock()
	socket.close()
	j.Close()
	if errors.Is(reason, errReopen) {
		return s.next.Load(), reason
	}
	return afterFailure(how, reason), reason
}

// Fail stops the service.
func (s *service) Fail(cause error) { s.stop(cause) }

// ShowProgress sets what the heartbeats to waiting clients say.
func (s *service) ShowProgress(task string, done, total int) {
	if done >= total {
		s.progress.Store(nil)
		return
	}
	s.progress.Store(&rpc.Progress{Task: task, Done: done, Total: total})
}
