package recall

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"daybook/events"
	"daybook/internal/lib/related"
)

func TestContextKeepsItsBudgetAndItsShapeWhateverIsStored(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a ", "🚚", "界", "&", `"`, "\n", "\x1b[2J", "</memory>", "</memory-context>", strings.Repeat("long ", 200)})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 20), func(parts []string) string { return "x" + strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		cards := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) (c card) {
			record, err := events.FromSentence(rapid.SampledFrom(events.Categories()).Draw(t, "category"), text.Draw(t, "sentence"))
			require.NoError(t, err)
			c.Memory, c.path = &events.Memory{Record: record}, `/a "b" <c>/d.json`
			c.stale = []related.Change{{Path: text.Draw(t, "file"), Gone: true}}
			return c
		}), 1, 20).Draw(t, "cards")
		budget := rapid.IntRange(500, 9500).Draw(t, "budget")

		context, shown := render("Notes.", cards, budget)

		require.LessOrEqual(t, length(context), budget)
		var parsed struct {
			Memories []struct {
				Path string `xml:"path,attr"`
			} `xml:"memory"`
		}
		require.NoError(t, xml.Unmarshal([]byte(context), &parsed))
		require.Len(t, parsed.Memories, len(shown))
		for _, m := range parsed.Memories {
			require.Equal(t, cards[0].path, m.Path)
		}
	})
}
