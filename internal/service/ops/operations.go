package ops

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/host"
	"daybook/internal/lib/panics"
)

func (s *Server) operations() map[string]rpc.Handler {
	ops := map[string]rpc.Handler{}
	register(ops, api.Save, recorded(s, s.save, saveEntry))
	register(ops, api.Update, s.update)
	register(ops, api.Move, s.move)
	register(ops, api.Supersede, s.supersede)
	register(ops, api.Confirm, s.confirm)
	register(ops, api.KeepBoth, s.keepBoth)
	register(ops, api.Enforce, s.enforceNow)
	register(ops, api.Collect, s.collect)
	register(ops, api.Configure, s.configure)
	register(ops, api.Show, s.show)
	register(ops, api.List, s.list)
	register(ops, api.Search, recorded(s, s.search, searchEntry))
	register(ops, api.Explain, s.explain)
	register(ops, api.Recalled, s.recalled)
	register(ops, api.Lint, s.lint)
	register(ops, api.Audit, s.audit)
	register(ops, api.ShowAt, s.showAt)
	register(ops, api.ListAt, s.listAt)
	register(ops, api.ViewsAt, s.viewsAt)
	register(ops, api.Diff, s.diff)
	register(ops, api.Undo, s.undo)
	register(ops, api.Browse, (&browser{Server: s}).browse)
	register(ops, api.Revisions, s.revisions)
	register(ops, api.Timeline, s.timeline)
	register(ops, api.Entry, s.entry)
	register(ops, api.Head, s.head)
	register(ops, api.Effects, s.preview)
	register(ops, api.Staleness, s.staleness)
	register(ops, api.Capture, s.captureNow)
	register(ops, api.ProvideLogin, s.provideLogin)
	register(ops, api.Why, s.why)
	register(ops, api.Review, s.review)
	register(ops, api.ResolveReview, s.resolveReview)
	register(ops, api.Report, s.status)
	register(ops, api.Branch, s.branch)
	register(ops, api.Agents, s.agents)
	register(ops, api.Track, s.track)
	register(ops, api.Logs, s.logs)
	register(ops, api.Health, s.health)
	register(ops, api.Wait, s.wait)
	register(ops, api.Replay, s.replay)
	register(ops, api.Verify, s.verify)
	register(ops, api.Backup, s.backup)
	register(ops, api.Recover, s.recover)
	register(ops, api.Erase, s.erase)
	register(ops, api.FindSecrets, s.findSecrets)
	register(ops, api.StartInit, s.startInit)
	register(ops, api.Import, s.importBatch)
	register(ops, api.Export, s.export)
	register(ops, api.Digest, s.digest)
	register(ops, api.Join, s.join)
	register(ops, api.Sync, s.sync)
	register(ops, api.SyncStatus, s.syncStatus)
	register(ops, api.Leave, s.leave)
	// Recall masks each memory before it lays it out, so a hook's reply need not be searched again.
	ops[string(host.Relay)] = rpc.Serve(func(ctx context.Context, e host.Event) (host.Reply, error) { return s.hook(ctx, &e) })
	maps.Copy(ops, s.legacyRelays())
	return ops
}

func register[Request, Result any](ops map[string]rpc.Handler, op rpc.Op[Request, Result], f func(context.Context, Request) (Result, error)) {
	ops[string(op)] = rpc.Serve(masking(f))
}

// Perform runs the operation with the given name. It passes to showWarning what the client should be
// told besides the result.
func (s *Server) Perform(ctx context.Context, name string, request []byte, showWarning func(string)) ([]byte, error) {
	op, ok := s.byName[name]
	if !ok {
		return nil, fmt.Errorf(`the running service cannot %s; run "daybook stop" and try again`, name)
	}
	select {
	case <-s.ledger.Expired(): // The state may still hold text that was erased.
		return nil, s.reopen(OpenOptions{})
	default:
	}
	var result []byte
	err := panics.Catch(s.log, name, func() (err error) {
		if name != string(host.Relay) {
			for _, warning := range s.warnings() {
				showWarning(warning)
			}
		}
		result, err = op(context.WithValue(ctx, warningKey{}, showWarning), request)
		return err
	})
	if s.ledger.Broken() { // The result may rest on a state that is half changed.
		return nil, s.reopen(OpenOptions{})
	}
	if errors.Is(err, panics.Err) {
		return nil, fmt.Errorf("internal error; see %s in %s", client.LogFile, s.project.JournalDir)
	}
	return result, err
}

type warningKey struct{}

// warn shows a message to the client whose request ctx belongs to.
func warn(ctx context.Context, format string, args ...any) {
	if show, ok := ctx.Value(warningKey{}).(func(string)); ok {
		show(fmt.Sprintf(format, args...))
	}
}
