// Package ops holds the service's operations and the background work that goes with them. A Server
// works on a journal that is open and knows no socket or lock, so a test can run it in process.
package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/api/rpc"
	"daybook/internal/capture"
	"daybook/internal/capture/cues"
	"daybook/internal/config"
	"daybook/internal/host/contract"
	"daybook/internal/ledger"
	"daybook/internal/lib/panics"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/recall"
	"daybook/internal/recall/branches"
	"daybook/internal/recall/personal"
	"daybook/internal/recall/rank"
	"daybook/internal/recall/stale"
	"daybook/internal/recall/vectors"
	"daybook/internal/secrets"
	"daybook/internal/service/ops/importing"
	"daybook/internal/session"
	"daybook/internal/team"
	"daybook/journal"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

// A Process runs a Server. None of its methods may wait.
type Process interface {
	// Reopen asks it to close the Server and the journal, and to start both again.
	Reopen(next OpenOptions)
	// Fail says that the Server cannot go on.
	Fail(cause error)
	// ShowProgress says how far long work has come, as a ledger.Progress does.
	ShowProgress(task string, done, total int)
}

// OpenOptions say how to open the journal.
type OpenOptions struct {
	Recovery journal.Recovery
	Thorough bool
	Request  events.ID // that asked for this opening, and that its client will send again
}

// Options are what a Server works with. All but Retained and ModelPath are required.
type Options struct {
	Project  project.Project
	Hosts    contract.Set
	Journal  *journal.Journal
	Opened   OpenOptions      // how Journal was opened
	Snapshot *ledger.Snapshot // from ledger.ReadSnapshot
	Retained *Retained        // the same for all Servers of a process
	// ModelPath is where the embedding model is, if it has been pulled. Without it, recall goes by words.
	ModelPath string
	Process   Process
	Log       *slog.Logger
}

// A Server performs operations on one opening of a journal. It is safe for concurrent use.
type Server struct {
	project  project.Project
	hosts    contract.Set
	journal  *journal.Journal
	opened   OpenOptions
	process  Process
	progress ledger.Progress
	log      *slog.Logger
	config   *config.Files
	notices  notice.Board
	activity activity.Log
	byName   map[string]rpc.Handler

	ledger    *ledger.Ledger
	stale     *stale.Checker
	branches  *branches.Checker
	vectors   *vectors.Store
	ranker    rank.Ranker
	recaller  *recall.Recaller
	sessions  *session.Handler
	enforce   consumers.Enforce
	capture   *capture.Runner
	cues      *cues.Writer
	retained  *Retained
	importer  *importing.Importer
	team      *team.Syncer
	consumers []*journal.Consumer
	logFiles  logFiles
	troubled  bool // the journal opened with warnings

	personal     *personal.Reader
	personalNews atomic.Pointer[string] // the last condition that tellOfPersonal found
	bulletinMu   sync.Mutex             // held while the personal store publishes

	attended, unattended atomic.Bool // which kinds of session have called

	workers     sync.WaitGroup
	stopWorkers context.CancelFunc
}

// Start opens the ledger and starts the background work, which goes on until ctx ends or Close is called.
func Start(ctx context.Context, o Options) (*Server, error) {
	s, err := open(ctx, o)
	if err != nil {
		return nil, err
	}
	ctx, s.stopWorkers = context.WithCancel(ctx)
	if err := s.startWorkers(ctx); err != nil {
		s.Close()
		return nil, err
	}
	if s.project.IsPersonal() {
		s.servePersonal()
	}
	return s, nil
}

// open returns a Server without its background work.
func open(ctx context.Context, o Options) (*Server, error) {
	s := &Server{
		project: o.Project, hosts: o.Hosts, journal: o.Journal, opened: o.Opened,
		process: o.Process, progress: o.Process.ShowProgress, log: o.Log,
		config: config.For(o.Project.Root), notices: notice.NewBoard(o.Project.JournalDir, o.Log), retained: cmp.Or(o.Retained, new(Retained)),
	}
	s.byName = s.operations()
	var err error
	s.ledger, err = ledger.Open(ctx, ledger.Options{
		Project: s.project, Journal: s.journal, Snapshot: o.Snapshot, Notices: s.notices, Progress: s.progress, Log: s.log,
		Scrub: s.scrub,
	})
	if err != nil {
		return nil, err
	}
	s.openActivity(ctx)
	s.stale = stale.New(s.ledger, s.project, s.log)
	s.branches = branches.New(s.project, s.config.Load, s.log)
	s.vectors = vectors.New(s.ledger, s.project.JournalDir, o.ModelPath, s.log)
	s.ranker = rank.Ranker{Ledger: s.ledger, Vectors: s.vectors}
	s.personal = personal.NewReader(project.PersonalDir())
	withPersonal := s.ranker // Only recall has it, so nothing personal reaches a draft or a result.
	withPersonal.Personal = s.personal.Ranker
	s.recaller = recall.New(recall.Options{
		Project: s.project, Ledger: s.ledger, Personal: s.personal, Retriever: withPersonal,
		Config: s.config.Load, Notices: s.notices, Activity: s.activity, Stale: s.stale, Branches: s.branches, Log: s.log,
	})
	s.sessions = session.New(session.Options{
		Hosts: s.hosts, Project: s.project, Ledger: s.ledger, Recaller: s.recaller,
		Config: s.config.Load, Notices: s.notices, Activity: s.activity, Housekeep: s.housekeep,
	})
	s.enforce = consumers.Enforce{Ledger: limitsLedger{s.consumerLedger()}, Live: s.sessions.Live}
	s.importer = importing.New(s.consumerLedger(), s.journal, s.log)
	s.team = team.New(team.Local{
		Ledger: s.ledger, Journal: s.journal, Dir: s.project.JournalDir, Notices: s.notices, Progress: s.progress,
	})
	return s, nil
}

func (s *Server) openActivity(ctx context.Context) {
	keep := time.Duration(s.config.Load().Logging.RetentionDays) * 24 * time.Hour
	stream, err := s.journal.Activity(ctx, keep)
	if err != nil {
		s.log.Error("activity is not being recorded", "error", err)
		return
	}
	s.activity = activity.NewLog(stream, secrets.Text)
}

func (s *Server) startWorkers(ctx context.Context) error {
	var firstProposal, head uint64
	s.ledger.Read(func(st *state.State) { firstProposal, head = st.FirstPending(), st.Seq() })
	if err := errors.Join(
		s.consume(ctx, consumers.Dedup{Ledger: s.consumerLedger()}, firstProposal),
		s.consume(ctx, s.enforce, head+1), // ApplyLimits below covers the earlier events.
		s.startCapture(ctx, head+1),       // Capture finds the earlier requests in the state.
	); err != nil {
		return err
	}
	s.ApplyLimits(ctx)
	s.announceWarnings()
	s.spawn(ctx, "reopen", func() { s.reopenWhenExpired(ctx) })
	s.spawn(ctx, "sync", func() { s.syncInBackground(ctx) })
	s.spawn(ctx, "secrets", secrets.Warm)
	s.spawn(ctx, "vectors", func() { s.vectors.Run(ctx) })
	s.spawn(ctx, "stale files", func() { s.stale.Run(ctx) })
	s.spawn(ctx, "log files", func() { s.keepLogFiles(ctx) })
	s.spawn(ctx, "plugin", s.refreshInstallations)
	return nil
}

// Close ends the background work, and writes what the next Server has to know. No call of Perform may be
// in progress. The journal stays open.
func (s *Server) Close() {
	s.stopWorkers()
	s.workers.Wait()
	s.writeLogFiles(context.Background())
	if err := s.publish(context.Background()); err != nil { // a consumer may have written since the last operation
		s.log.Error("the bulletin could not be published", "error", err)
	}
	s.recaller.Close()
	s.vectors.Close()
	s.ledger.Close()
}

// Busy reports whether background work is under way.
func (s *Server) Busy() bool {
	return s.consumersBehind() || s.capture.Busy() || s.cues.Busy() || s.team.Busy() || s.vectors.Busy()
}

// ApplyLimits logs its failure and nothing more: enforcement never fails what led to it.
func (s *Server) ApplyLimits(ctx context.Context) {
	err := panics.Catch(s.log, "enforce", func() error { return s.enforce.Pass(ctx) })
	if err != nil && !errors.Is(err, journal.ErrReadOnly) {
		s.log.Error("the limits could not be applied", "error", err)
	}
}

// SnapshotIfDue shortens the next start. It is for a quiet moment, since writes wait for it.
func (s *Server) SnapshotIfDue(ctx context.Context) {
	_ = panics.Catch(s.log, "snapshot", func() error { s.ledger.SnapshotIfDue(ctx); return nil }) // It is only a shortcut.
}

// errReopening counts as a cancellation, so the request gets no reply and its client asks the next Server.
var errReopening = fmt.Errorf("the journal is being opened again: %w", context.Canceled)

// reopen has the journal opened again, and returns the error for a request that must then be repeated.
func (s *Server) reopen(next OpenOptions) error {
	s.process.Reopen(next)
	return errReopening
}

func (s *Server) reopenWhenExpired(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-s.ledger.Expired():
		s.process.Reopen(OpenOptions{})
	}
}
