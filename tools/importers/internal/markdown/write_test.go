package markdown

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	renderer "github.com/yuin/goldmark/v2/renderer/html"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/plain"
)

// Whatever a memory says, a renderer shows those characters and builds no element from them.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{
		"<script>alert(1)</script>", "![x](http://example.com/x.png) [y]: /z", "a\n# b\n===\n\n    c\n```\n> d", "1. a\n2) b\n- c\n+ d\n---",
		`*a* _b_ &amp; \* a\`, "a ##", "\x1b[31m\u202ered", "a | b\n:-|-:",
	} {
		f.Add(text)
	}
	tag := regexp.MustCompile(`<[^>]*>`)
	render := func(t *testing.T, text string) (elements []string, shown string) {
		var page, out bytes.Buffer
		require.NoError(t, Write(&page, []api.Portable{{
			Record: &events.Record{
				Category: events.CategoryDecision, ID: "id", Status: events.StatusActive, Title: text, Tags: []string{text},
				Content: &events.Decision{Status: "accepted", Decision: text, Rationale: []string{text, text}},
			},
		}}))
		require.NoError(t, renderer.New().Render(&out, page.Bytes(), commonMark().Parse(page.Bytes())))
		rendered := strings.ReplaceAll(out.String(), "<br>", "")
		return tag.FindAllString(rendered, -1), plain.Line(html.UnescapeString(tag.ReplaceAllString(rendered, "")))
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		words := plain.Line(plain.Text(text))
		if words == "" || text == events.Unstated || text == "untagged" {
			t.Skip("it is left out")
		}
		want, _ := render(t, "word")
		elements, shown := render(t, text)
		assert.Equal(t, want, elements)
		assert.Contains(t, shown, "Decision: "+words+" Rationale: "+words+" "+words)
	})
}
