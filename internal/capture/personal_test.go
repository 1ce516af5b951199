//go:build !windows

package capture_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/capture/spool"
	"daybook/internal/project"
	"daybook/internal/recall/personal"
)

func TestAPersonalPreferenceGoesToTheInboxAndNotTheProject(t *testing.T) {
	const marked, said, local = "Wherever I work, always answer briefly.", "Never use emoji in any of my projects.", "Always lint every project in this workspace."
	preference := func(title, quote string, isPersonal bool) string {
		return fmt.Sprintf(`{"action":"create","personal":%t,"evidence":[%q],"record":{"category":"preference","title":%q,
			"content":{"topic":"t","value":%[3]q,"reason":"r","strength":"default"}}}`, isPersonal, quote, title)
	}
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.write("result", drafted(preference("Answer briefly", marked, true), preference("No emoji", said, false), preference("Lint all", local, false)))
		r.start()
		r.say("a", "user", marked+" "+said+" "+local)
		r.decide(spool.TurnEnd, "a")
		advance(lag)

		drafts := r.events(events.CaptureDrafted)[0].Body.Capture.Drafts
		require.Len(t, drafts, 1)
		assert.Equal(t, "Lint all", drafts[0].Record.Title)
		var titles []string
		require.NoError(t, personal.TakeProposals(project.PersonalDir(), func(p personal.Proposal) error {
			assert.Contains(t, p.Draft.Proposal.Doubt, "capture in "+r.project.Root)
			titles = append(titles, p.Draft.Record.Title)
			return nil
		}))
		assert.ElementsMatch(t, []string{"Answer briefly", "No emoji"}, titles)
	})
}
