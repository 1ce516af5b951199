package service

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/api/hookapi"
	"daybook/internal/api/rpc"
	"daybook/internal/ledger"
	"daybook/internal/lib/pack"
	"daybook/journal"
)

// An operation turns an encoded request into an encoded result.
type operation func(ctx context.Context, request []byte) ([]byte, error)

func (s *service) operations() map[string]operation {
	ops := map[string]operation{}
	offer(ops, api.Save, recorded(s, s.save, saveEntry))
	offer(ops, api.Update, s.update)
	offer(ops, api.Move, s.move)
	offer(ops, api.Enforce, s.enforceNow)
	offer(ops, api.Collect, s.collect)
	offer(ops, api.Configure, s.configure)
	offer(ops, api.Show, s.show)
	offer(ops, api.List, s.list)
	offer(ops, api.Search, recorded(s, s.search, searchEntry))
	offer(ops, api.Explain, s.explain)
	offer(ops, api.Recalled, s.recalled)
	offer(ops, api.Doubt, s.doubt)
	offer(ops, api.Audit, s.audit)
	offer(ops, api.ShowAt, s.showAt)
	offer(ops, api.ListAt, s.listAt)
	offer(ops, api.ViewsAt, s.viewsAt)
	offer(ops, api.Diff, s.diff)
	offer(ops, api.Undo, s.undo)
	offer(ops, api.Browse, (&browser{service: s}).browse)
	offer(ops, api.Revisions, s.revisions)
	offer(ops, api.Timeline, s.timeline)
	offer(ops, api.Entry, s.entry)
	offer(ops, api.Head, s.head)
	offer(ops, api.Capture, s.captureNow)
	offer(ops, api.Lend, s.lend)
	offer(ops, api.Why, s.why)
	offer(ops, api.Review, s.review)
	offer(ops, api.Settle, s.settle)
	offer(ops, api.Report, s.status)
	offer(ops, api.Agents, s.agents)
	offer(ops, api.Track, s.track)
	offer(ops, api.Logs, s.logs)
	offer(ops, api.Health, s.health)
	offer(ops, api.Wait, s.wait)
	offer(ops, api.Replay, s.replay)
	offer(ops, api.Verify, s.verify)
	offer(ops, api.Backup, s.backup)
	offer(ops, api.Recover, s.recover)
	offer(ops, api.Erase, s.erase)
	offer(ops, api.Import, (&importer{service: s}).take)
	offer(ops, api.Export, s.export)
	offer(ops, api.Join, s.join)
	offer(ops, api.Sync, s.sync)
	offer(ops, api.SyncStatus, s.syncStatus)
	offer(ops, api.Leave, s.leave)
	offer(ops, hookapi.Hook, s.hook)
	return ops
}

func offer[Request, Result any](ops map[string]operation, op rpc.Op[Request, Result], f func(context.Context, Request) (Result, error)) {
	ops[string(op)] = func(ctx context.Context, data []byte) ([]byte, error) {
		var request Request
		if err := pack.Unmarshal(data, &request); err != nil {
			return nil, fmt.Errorf("bad request: %w", err)
		}
		result, err := f(ctx, request)
		if err != nil {
			return nil, err
		}
		return pack.Marshal(result)
	}
}

// reply sends frames to one client.
type reply struct{ *nats.Msg }

func (r reply) send(kind byte, data []byte) { _ = r.Respond(append([]byte{kind}, data...)) }

type replyKey struct{}

// warn shows a message to the client whose request ctx belongs to.
func warn(ctx context.Context, format string, args ...any) {
	if r, ok := ctx.Value(replyKey{}).(reply); ok {
		r.send(rpc.FrameWarning, fmt.Appendf(nil, format, args...))
	}
}

// receive starts on a request. One that the service is too late for gets no reply: its client sees
// the connection close, and asks the next service.
func (s *service) receive(ctx context.Context, msg *nats.Msg) {
	r, name := reply{msg}, strings.TrimPrefix(msg.Subject, rpc.Prefix)
	if name == string(client.Shutdown) {
		r.send(rpc.FrameEnd, nil)
		s.stop(errAsked)
		return
	}
	if ctx.Err() != nil || !s.requests.begin() {
		return
	}
	go func() {
		defer s.requests.end()
		defer s.heartbeat(r)()
		result, err := s.perform(context.WithValue(ctx, replyKey{}, r), name, msg.Data)
		if errors.Is(err, journal.ErrReadOnly) && s.journal.Stale() != nil {
			err = s.reopen(opening{})
		}
		if ledger.JournalFailed(err) {
			s.stop(err)
		}
		switch {
		case errors.Is(err, events.ErrDamaged), errors.Is(err, context.Canceled):
		case err != nil:
			r.send(rpc.FrameError, []byte(err.Error()))
		default:
			for part := range slices.Chunk(result, rpc.MaxPayload/2) {
				if result = result[len(part):]; len(result) == 0 {
					r.send(rpc.FrameEnd, part)
				} else {
					r.send(rpc.FramePart, part)
				}
			}
		}
	}()
}

func (s *service) perform(ctx context.Context, name string, request []byte) (result []byte, err error) {
	op, ok := s.ops[name]
	if !ok {
		return nil, fmt.Errorf(`the running service cannot %s; run "daybook stop" and try again`, name)
	}
	if <-s.ready; s.failure != nil {
		return nil, s.failure
	}
	defer func() {
		if p := recover(); p != nil {
			s.log.Error("an operation panicked", "operation", name, "panic", p, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error; see %s in %s", client.LogFile, s.Project.JournalDir)
		}
	}()
	if name != string(hookapi.Hook) {
		for _, warning := range s.warnings() {
			warn(ctx, "%s", warning)
		}
	}
	return op(ctx, request)
}

// heartbeat shows a waiting client that the service is alive, until stop is called.
func (s *service) heartbeat(r reply) (stop func()) {
	done := make(chan struct{})
	first := time.AfterFunc(rpc.Heartbeat, func() {
		for {
			data, _ := pack.Marshal(s.progress.Load())
			r.send(rpc.FrameProgress, data)
			select {
			case <-done:
				return
			case <-time.After(rpc.Heartbeat):
			}
		}
	})
	return func() { first.Stop(); close(done) }
}
