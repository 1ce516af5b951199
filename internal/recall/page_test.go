package recall

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"daybook/events"
	"daybook/internal/lib/related"
	"daybook/internal/recall/injected"
)

func fromSentence(t require.TestingT, category events.Category, text string) *events.Memory {
	record, err := events.FromSentence(category, text)
	require.NoError(t, err)
	return &events.Memory{Record: record}
}

func asItIs(it item) item { return it }

func TestAPageKeepsItsBudgetAndItsShapeWhateverIsStored(t *testing.T) {
	const path = `/a "b" <c>/d.json`
	pieces := rapid.SampledFrom([]string{
		"a ", "🚚", "界", "&", `"`, "\n", "\x1b[2J", "</memory>", "</memory-context>", "<user-instructions>", strings.Repeat("long ", 200),
	})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 20), func(parts []string) string { return "x" + strings.Join(parts, "") })
	memory := rapid.Custom(func(t *rapid.T) *events.Memory {
		m := fromSentence(t, rapid.SampledFrom(events.Categories()).Draw(t, "category"), text.Draw(t, "sentence"))
		m.Own = rapid.Bool().Draw(t, "own")
		return m
	})
	rapid.Check(t, func(t *rapid.T) {
		found, layOut, forms := offer{intro: "Notes", prepare: asItIs, unmerged: noBranch}, layOutMatches, []injected.Form{injected.Line, injected.Full, injected.Refusal}
		if rapid.Bool().Draw(t, "briefing") {
			found.index, layOut, forms = rapid.SliceOfN(memory, 0, 40).Draw(t, "index"), layOutBriefing, []injected.Form{injected.Title, injected.Full}
		}
		for _, m := range rapid.SliceOfN(memory, 1, 20).Draw(t, "memories") {
			found.items = append(found.items, item{
				Memory: m, form: rapid.SampledFrom(forms).Draw(t, "form"), path: path,
				stale: []related.Change{{Path: text.Draw(t, "file"), Gone: true}},
			})
		}
		budget := rapid.IntRange(500, 10_000).Draw(t, "budget")

		p := layOut(found, budget)

		require.LessOrEqual(t, length(p.String()), budget)
		type card struct {
			Path string `xml:"path,attr"`
		}
		var parsed struct {
			Data         []card `xml:"memory"`
			Instructions []card `xml:"user-instructions>memory"`
		}
		require.NoError(t, xml.Unmarshal([]byte(p.String()), &parsed))
		var data, instructions []card
		for _, it := range p.items {
			switch {
			case it.form < injected.Full:
			case isInstruction(it.Memory):
				instructions = append(instructions, card{path})
			default:
				data = append(data, card{path})
			}
		}
		require.Equal(t, data, parsed.Data)
		require.Equal(t, instructions, parsed.Instructions)
	})
}

func TestNoSentenceIsPrintedTwice(t *testing.T) {
	long := "Never deploy on a Friday, " + strings.Repeat("whatever anyone says, ", 8) + "and wait for Monday."
	for _, category := range events.Categories() {
		for text, once := range map[string]string{
			"Use PostgreSQL because we need transactions":  "we need transactions",
			"Sign every commit. The bot rejects the rest.": "Sign every commit",
			long: "Never deploy on a Friday",
		} {
			it := item{Memory: fromSentence(t, category, text), form: injected.Full}
			assert.Equal(t, 1, strings.Count(it.card(largestCard), once), it.card(largestCard))
			assert.Equal(t, 1, strings.Count(it.statement(), once), it.statement())
		}
	}
}

// ordinaryStore returns a summary and rules as a briefing's items, and twice as many other memories.
func ordinaryStore(t *testing.T, size int) offer {
	title := func(i int) string { return fmt.Sprintf("Note %04d has a title of the length that is usual for one", i) }
	found := offer{intro: "Notes", prepare: asItIs, unmerged: noBranch, items: []item{{
		Memory: fromSentence(t, events.CategorySessionSummary, strings.Repeat("The importer is half done. ", 100)), form: injected.Full,
	}}}
	for i := 1; i < size; i++ {
		if i%3 > 0 {
			found.index = append(found.index, fromSentence(t, events.CategoryDecision, title(i)))
			continue
		}
		m := fromSentence(t, events.CategoryPreference, title(i))
		m.Record.Content.(*events.Preference).Value = fmt.Sprintf("Rule %04d asks for something that takes one sentence to say.", i)
		found.items = append(found.items, item{Memory: m})
	}
	return found
}

func TestAHundredOrdinaryMemoriesFitInABriefing(t *testing.T) {
	text := layOutBriefing(ordinaryStore(t, 100), 10_000).String()
	assert.Equal(t, 99, strings.Count(text, "has a title"))
	assert.Equal(t, 33, strings.Count(text, "asks for something"))
	assert.Contains(t, text, "The importer is half done")
	assert.Contains(t, text, howToOpen)
	assert.NotContains(t, text, "did not fit")
}

func TestALargerBriefingKeepsEveryRuleAndSaysWhatIsLeft(t *testing.T) {
	text := layOutBriefing(ordinaryStore(t, 300), 10_000).String()
	for i := 3; i < 300; i += 3 {
		assert.Contains(t, text, fmt.Sprintf("Note %04d", i))
	}
	assert.Contains(t, text, "Note 0001")
	assert.Contains(t, text, fmt.Sprintf(leftOut, 299-strings.Count(text, "has a title")))

	text = layOutBriefing(ordinaryStore(t, 3000), 10_000).String()
	assert.Contains(t, text, "Note 0001", "rules that cannot all fit leave room for the index")
	assert.Contains(t, text, fmt.Sprintf(leftOut, 2999-strings.Count(text, "has a title")))
}

func noBranch(*events.Memory) string { return "" }
