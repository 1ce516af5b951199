package hooks

import (
	"context"

	"daybook/internal/activity"
	"daybook/internal/api"
	"daybook/internal/api/hookapi"
)

// Recalled returns what the latest prompts received, and what was given between them, oldest first.
func (h *Handler) Recalled(ctx context.Context, q api.RecalledRequest) ([]api.Recall, error) {
	type answered struct {
		activity.Entry
		judgeError string
	}
	var latest []answered
	failures := map[string]string{} // of the judge, by the session whose next prompt entry it explains
	for _, e := range h.ledger.Activity.Read(ctx, 0) {
		switch {
		case q.Session != "" && e.Session != q.Session:
		case e.Type == typeFailed:
			failures[e.Session] = e.Error
		case e.Hook == hookapi.UserPromptSubmit && (e.Type == typeInject || e.Type == typeSkip):
			latest = append(latest, answered{e, failures[e.Session]})
			delete(failures, e.Session)
		case e.Type == typeInject:
			latest = append(latest, answered{Entry: e})
		}
		latest = latest[max(0, len(latest)-max(0, q.Limit)):]
	}
	recalls := make([]api.Recall, len(latest))
	for i, e := range latest {
		recalls[i] = api.Recall{
			Time: e.Time.String(), Session: e.Session, Hook: e.Hook,
			Memories: []api.RecalledMemory{}, Silent: e.Detail, JudgeError: e.judgeError,
		}
		for _, given := range e.Memories {
			if m := h.ledger.Memory(given.Key); m != nil {
				recalls[i].Memories = append(recalls[i].Memories, api.RecalledMemory{Named: api.Name(m.Record), Score: given.Score})
			}
		}
	}
	return recalls, ctx.Err()
}
