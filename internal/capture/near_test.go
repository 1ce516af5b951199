//go:build !windows

package capture_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/capture/spool"
)

// end plays the rest of a session, and waits for its capture. It returns what the drafter was shown.
func (r *rig) end(session string, lines ...string) (prompts string) {
	r.write("prompts", "")
	for _, l := range lines {
		r.write(session+".jsonl", r.read(session+".jsonl")+l)
	}
	r.send(r.spool(spool.SessionEnd, session))
	advance(lag)
	return r.read("prompts")
}

func constraint(rule, quote string) string {
	return fmt.Sprintf(`{"action":"create","evidence":[%q],"record":{"category":"constraint","title":%q,
		"content":{"kind":"limitation","rule":%[2]q,"impact":["i"],"severity":"low","active":true}}}`, quote, rule)
}

func TestTheDrafterSeesNearMemoriesAndSaysWhyItRetiresOne(t *testing.T) {
	const lifted = "We decided to drop the batching, because Stripe has lifted its limit on webhooks."
	for given, want := range map[string]string{"Stripe lifted\nthe limit": "Stripe lifted the limit", "": lifted} {
		withFakeTime(t, func(t *testing.T, r *rig) {
			r.start()
			r.write("result", drafted(constraint("Stripe has a limit of 100 webhooks", decided), constraint("The Figma theme has no shadows, because of its renderer", decided)))
			r.end("a", line("user", decided))
			require.Len(t, r.events(events.MemoryCreated), 2)

			r.write("result", drafted(fmt.Sprintf(`{"action":"retire","target":"stripe-has-a-limit-of-100-webhooks","reason":%q,"evidence":[%q]}`, given, lifted)))
			shown := r.end("b", line("user", lifted))
			assert.Contains(t, shown, "limit of 100 webhooks")
			assert.NotContains(t, shown, "Figma", "it shares only words of grammar")
			retired := r.events(events.MemoryRetired)
			require.Len(t, retired, 1)
			assert.Equal(t, want, retired[0].Body.Record.RetiredReason)
		})
	}
}
