package markdown

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFrontMatterLosesNothing(t *testing.T) {
	for written, want := range map[string]string{
		"Commits: keep them small":     "Commits: keep them small",
		"`make lint` comes first":      "`make lint` comes first",
		"Write Closes #12 in each":     "Write Closes #12 in each",
		"Use # for comments":           "Use # for comments",
		"#12 is the tracker":           "#12 is the tracker",
		`"Done" means merged`:          `"Done" means merged`,
		"[WIP] marks a draft":          "[WIP] marks a draft",
		"{name}":                       "{name}",
		"*.sql and @ops & 5%":          "*.sql and @ops & 5%",
		"!important":                   "!important",
		"> 5 retries is too many":      "> 5 retries is too many",
		"- a dash":                     "- a dash",
		`"Quoted: \"yes\""`:            `Quoted: "yes"`,
		`"C:\Users\me"`:                `"C:\Users\me"`,
		">\n  Folded: one\n  # two":    "Folded: one # two",
		"One\n  and: two":              "One and: two",
		"\n  Note: on the next line":   "Note: on the next line",
		"Wrapped\nwithout any indent!": "Wrapped without any indent!",
	} {
		doc, err := Parse([]byte("---\nname: N\ndescription: " + written + "\nmetadata:\n\ttype: feedback # or user\n---\nText"))
		require.NoError(t, err, written)
		assert.Equal(t, map[string]string{"name": "N", "description": want, "metadata.type": "feedback"}, doc.Front, written)
	}
}

func TestLayoutsOfFrontMatter(t *testing.T) {
	for _, text := range []string{
		"---\n# optional\nStatus: accepted\n# date: none\ntags:\n- a\n- b\nowner: null\n---\n",
		"---\nstatus:accepted\ntags: [a, b]\n...\n",
		"+++\nstatus = \"accepted\"\ntags = [\"a\", \"b\"]\n+++\n",
	} {
		doc, err := Parse([]byte(text))
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"status": "accepted", "tags": "a, b"}, doc.Front, text)
	}
	doc, err := Parse([]byte("---\nNo keys here.\n\n---\n"))
	require.NoError(t, err)
	assert.Equal(t, "No keys here.", Join(doc.Sections[0].Blocks))
}
