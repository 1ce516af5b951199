package team_test

import (
	"math"
	"strings"
	"testing"

	"github.com/oklog/ulid/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/lib/pack"
	"daybook/internal/testing/sandbox"
	"daybook/projections/audit"
)

// forge returns the creation of a decision by another program, after change has been at it.
func forge(title string, change func(*events.Event)) events.Entry {
	cmd := events.Command{Actor: events.Actor{Kind: events.ActorUser, Name: "Eve"}, Now: events.At(sandbox.Epoch)}
	r := must(events.FromSentence(events.CategoryDecision, title))
	e := cmd.Create(r, r.Slug(1), events.Notes{})
	e.ID, e.Device, e.Lamport = events.ID(ulid.Make()), events.ID{1}, 1
	change(&e)
	return must(events.Seal(&e, events.Hash{}))
}

func (h hub) publish(data []byte) {
	_, err := h.client().Publish(h.t.Context(), "daybook.shop.eve.device", data)
	require.NoError(h.t, err)
}

func payload(entries ...events.Entry) []byte {
	return must(pack.Marshal(map[string][]events.Entry{"events": entries}))
}

func TestBadEventsAreSetAsideAndBlockNothing(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "max_payload: 8MB")
	ann := h.member("Ann")
	ann.save("preference", "Indent with tabs")
	private := ann.records()[0]
	privateKey := events.KeyOf(private.Category, private.ID, private.CreatedAt)
	token := "ghp_" + "x7Kq9mW2vR4tY6uI8oP0aS3dF5gH1jL7zXcV"

	tampered := forge("Tampered", func(*events.Event) {})
	tampered.Body = []byte(strings.ReplaceAll(string(tampered.Body), "Tampered", "Tempered"))
	bad := []struct {
		reason string
		entry  events.Entry
	}{
		{"not a well-formed event", tampered},
		{"a newer daybook wrote it", events.Entry{Envelope: must(pack.Marshal(events.Envelope{Format: events.Format + 1}))}},
		{"not a well-formed event", forge("Path", func(e *events.Event) { e.Body.Record.ID = "../../escape" })},
		{"holds a secret (github-pat)", forge("Secret", func(e *events.Event) { e.Body.Reason = "use " + token })},
		{"Lamport counter is too high", forge("Counter", func(e *events.Event) { e.Lamport = math.MaxUint64 })},
		{"its type are not shared", forge("Proposal", func(e *events.Event) { e.Type = events.MemoryProposed })},
		{"a memory that is not shared", forge("Hijack", func(e *events.Event) { e.Key, e.Lamport = privateKey, 99 })},
		{"a memory that is not shared", forge("Erase", func(e *events.Event) {
			e.Type, e.Key, e.Body = events.MemoryErased, privateKey, events.Body{Category: events.CategoryDecision, Erasure: &events.Erasure{}}
		})},
	}
	entries, reasons := []events.Entry{forge("Before", func(*events.Event) {})}, []string{"not a message of daybook's", "not a message of daybook's", "larger than the limit"}
	for _, b := range bad {
		entries, reasons = append(entries, b.entry), append(reasons, b.reason)
	}
	h.publish([]byte("hello"))
	h.publish([]byte{0xdd, 0xff, 0xff, 0xff, 0xff}) // claims four billion elements
	h.publish(make([]byte, 5<<20))
	h.publish(payload(append(entries, forge("After", func(*events.Event) {}), entries[0])...))
	before := h.text()

	r := ann.Try("", "daybook", "sync")
	require.Zero(t, r.Code, r.Stderr)
	assert.Contains(t, r.Stderr, "11 events from the team could not be taken in")
	assert.Equal(t, []string{"After", "Before", "Indent with tabs"}, ann.titles())
	assert.Contains(t, ann.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: "s", Prompt: "go on"}).SystemMessage, "daybook sync status")
	ann.do("stop")
	status := ann.status()
	require.Len(t, status.SetAside, len(reasons))
	for i, item := range status.SetAside {
		assert.Contains(t, item.Reason, reasons[i])
		assert.Equal(t, "eve", item.Member)
	}
	assert.Equal(t, before, h.text(), "nothing is rewritten")
	assert.Empty(t, filesWith(t, ann.Dir, token))
	assert.Len(t, strings.Split(strings.TrimSpace(ann.do("audit", "--actor", "Eve", "--json")), "\n"), 2, "one that came twice is kept once")
}

func TestATeammatesErasureTakesOnlyItsMemory(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.member("Ann")
	ann.save("preference", "Indent with tabs")
	created := must(events.ParseID(sandbox.JSON[audit.Line](ann.Sandbox, "audit", "--type", "created").ID))
	h.publish(payload(forge("Erase", func(e *events.Event) {
		e.Type, e.Body = events.MemoryErased, events.Body{Category: events.CategoryDecision, Erasure: &events.Erasure{Events: []events.ID{created}}}
	})))
	ann.do("sync")
	require.Contains(t, ann.do("audit", "--type", "erased"), "user:Eve")
	ann.do("verify", "--repair")
	ann.do("stop")
	ann.do("replay")
	assert.Equal(t, []string{"Indent with tabs"}, ann.titles())
}
