package ops

import (
	"context"
	"slices"

	"daybook/internal/api"
	"daybook/internal/host"
)

var readOnlyOperations = []string{
	string(host.Relay), string(api.Show), string(api.List), string(api.Search), string(api.Explain), string(api.Export),
	string(api.Audit), string(api.ShowAt), string(api.ListAt), string(api.ViewsAt), string(api.Diff),
}

// WorksReadOnly reports whether PerformReadOnly can perform the operation with the given name.
func WorksReadOnly(name string) bool { return slices.Contains(readOnlyOperations, name) }

// PerformReadOnly performs one operation on a read-only journal, without any background work.
func PerformReadOnly(ctx context.Context, o Options, name string, request []byte) ([]byte, error) {
	s, err := open(ctx, o)
	if err != nil {
		return nil, err
	}
	defer s.recaller.Close() // The ledger stays open, since closing it would write a snapshot.
	register(s.byName, host.Relay, s.hookReadOnly)
	return s.Perform(ctx, name, request, func(string) {})
}

// hookReadOnly recalls and guards, and tells the user once what is missing.
func (s *Server) hookReadOnly(ctx context.Context, e host.Event) (host.Reply, error) {
	e.Plugin = ""
	s.notices.Raise("read-only:"+e.Session, "Memories are recalled, but none is saved or captured, since "+s.journal.ReadOnly().Error())
	return s.sessions.Handle(ctx, &e)
}
