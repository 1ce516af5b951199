package team_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/oldjournal"
)

const oldPassword = "hunter" + "2"

func TestAnOldSecretIsNotPushedAndBlocksNothing(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.device("Ann")
	oldjournal.Write(t, ann.Sandbox, func(j *oldjournal.Journal) {
		j.Save(events.CategoryDecision, "Log in with password="+oldPassword, events.Notes{})
		j.Save(events.CategoryDecision, "Refund by hand", events.Notes{Cues: []string{"use password=" + oldPassword}, NewCues: true})
		j.Save(events.CategoryDecision, "Deploy on Mondays", events.Notes{})
	})
	ann.join()
	assert.Contains(t, ann.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: "s", Prompt: "go on"}).SystemMessage, "daybook doctor")
	bob := h.member("Bob")
	assert.Equal(t, []string{"Deploy on Mondays"}, bob.titles())

	ann.retitle("refund-by-hand", "Refund by cheque")
	ann.do("sync")
	bob.do("sync")
	assert.Equal(t, []string{"Deploy on Mondays", "Refund by cheque"}, bob.titles(), "a later revision is redacted, and travels")
	ann.do("sync", "--full")
	assert.Zero(t, ann.status().Unpushed)
	assert.Zero(t, bob.status().Refused)
	assert.NotContains(t, h.text(), oldPassword)
}

func TestATeammatesOldSecretIsSetAsideAndBlocksNothing(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.member("Ann")
	asIs := func(*events.Event) {}
	h.publish(payload(forge("Log in with password="+oldPassword, asIs), forge("Deploy on Mondays", asIs)))
	ann.do("sync")
	assert.Equal(t, []string{"Deploy on Mondays"}, ann.titles())
	if setAside := ann.status().SetAside; assert.Len(t, setAside, 1) {
		assert.Equal(t, "it holds a secret (password)", setAside[0].Reason)
	}
}
