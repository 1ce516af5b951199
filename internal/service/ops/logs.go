package ops

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/activity/logs"
	"daybook/internal/api"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/plain"
)

func (s *Server) logs(ctx context.Context, r api.LogsRequest) (api.LogsPage, error) {
	const pollEvery, longPoll = 100 * time.Millisecond, 30 * time.Second
	for began := time.Now(); ; {
		page := s.logsPage(ctx, r)
		if !r.Wait || len(page.Lines) > 0 || time.Since(began) > longPoll {
			return page, ctx.Err()
		}
		r.After = page.After
		select {
		case <-ctx.Done():
			return page, ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}

func (s *Server) logsPage(ctx context.Context, r api.LogsRequest) api.LogsPage {
	const pageSize = 2000
	page := api.LogsPage{After: r.After, Done: true}
	if last, err := s.activity.Last(ctx); err == nil && last < r.After { // a repair has emptied the log
		page.After = 0
	}
	var chosen []activity.Entry
	for position, e := range s.activity.Read(ctx, page.After) {
		if r.Last == 0 && len(chosen) == pageSize {
			page.Done = false
			break
		}
		page.After = position
		if r.Filter.Match(&e) {
			chosen = append(chosen, e)
		}
		if r.Last > 0 && len(chosen) > r.Last {
			chosen = chosen[1:]
		}
	}
	for _, e := range chosen {
		line := logs.Describe(&e)
		for i := range line.Data.Results {
			if m := s.ledger.Memory(e.Memories[i].Key); m != nil && r.Filter.Level == logs.Debug {
				line.Data.Results[i].ID = m.Record.ID
			}
		}
		page.Lines = append(page.Lines, line)
	}
	return page
}

// logFiles serialises the work on the log files, and remembers when they were last pruned.
type logFiles struct {
	mu     sync.Mutex
	cutoff time.Time
}

// keepLogFiles follows the activity log until the service stops. No request waits for it but "wait".
func (s *Server) keepLogFiles(ctx context.Context) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	var written uint64
	for first := true; ; first = false {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		if last, _ := s.activity.Last(ctx); first || last != written {
			written = last
			s.writeLogFiles(ctx)
		}
	}
}

// writeLogFiles brings the files up to date if they are wanted. A failure is only ever reported.
func (s *Server) writeLogFiles(ctx context.Context) {
	cfg := s.config.Load()
	const condition = "log-files"
	if !cfg.Logging.Enabled {
		s.notices.Clear(condition)
		return
	}
	s.logFiles.mu.Lock()
	defer s.logFiles.mu.Unlock()
	files, err := logs.Open(s.project.Root)
	if err == nil {
		defer files.Close()
		source := func(after uint64) iter.Seq2[uint64, activity.Entry] { return s.activity.Read(ctx, after) }
		if days := cfg.Logging.RetentionDays; days > 0 && !cfg.Unreadable {
			err = s.pruneLogFiles(ctx, files, days)
		}
		err = errors.Join(err, files.CatchUp(source, logs.Level(cfg.Logging.Level)))
	}
	if err == nil {
		s.notices.Clear(condition)
	} else if ctx.Err() == nil {
		s.notices.Raise(condition, fmt.Sprintf(`The files in %s are incomplete: %v. "daybook logs" has every line.`, logs.Dir, err))
	}
}

func (s *Server) pruneLogFiles(ctx context.Context, files logs.Files, days int) error {
	cutoff := clock.Now().UTC().AddDate(0, 0, -days).Truncate(24 * time.Hour)
	if cutoff.Equal(s.logFiles.cutoff) {
		return nil
	}
	s.logFiles.cutoff = cutoff
	removed, err := files.Prune(cutoff)
	if removed == 0 {
		return err
	}
	s.activity.Record(activity.Entry{Type: string(events.LogsPruned), Numbers: map[string]float64{"files": float64(removed)}})
	cmd := s.ledger.As(events.Actor{Kind: events.ActorConsumer, Name: "logs"})
	cmd.Reason = fmt.Sprintf("removed %s older than %s", plain.Count(removed, "log file", "log files"), plain.Count(days, "day", "days"))
	_, appendErr := s.ledger.Append(ctx, cmd.Event(events.LogsPruned))
	return errors.Join(err, appendErr)
}
