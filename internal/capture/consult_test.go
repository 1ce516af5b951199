//go:build !windows

package capture_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
	"daybook/internal/capture/spool"
)

func TestTheDrafterIsShownTheSchemaOfEachWantedCategory(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.write("shop/.claude/memory/memory-config.json", `{"categories":{"runbook":{"auto_capture":false}}}`)
		r.start()
		r.decide(spool.SessionEnd, "a")
		advance(lag)
		for _, c := range events.Categories() {
			if c == events.CategoryRunbook || c == events.CategorySessionSummary { // one turn is too slight for a summary
				assert.NotContains(t, r.read("arguments"), string(c.ContentSchema()))
			} else {
				assert.Contains(t, r.read("arguments"), string(c.ContentSchema()))
			}
		}
	})
}
