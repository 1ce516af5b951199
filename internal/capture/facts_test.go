package capture

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
)

func TestACorrectionReplacesOnlyTheFactThatItCorrects(t *testing.T) {
	const port, old, right = "Remember that staging listens on port 5433.", "staging listens on port 5433.", "staging listens on port 6432."
	for _, c := range []struct{ said, want []string }{
		{[]string{port, "Sorry, that was wrong. Remember that " + right}, []string{right}},
		{[]string{port, "Sorry, that was wrong.", "Remember that " + right}, []string{right}},
		{[]string{port, "Fix the footer.", "Correction: remember that " + right}, []string{right}},
		{[]string{port, "No, " + right}, []string{right}},
		{[]string{port, "Sorry, I meant 6432."}, []string{right}},
		{[]string{port, "Oops, it's 6431", "Actually it is port 6432, not 6431."}, []string{right}},
		{[]string{"Always use tabs.", "Actually, always use spaces."}, []string{"always use spaces."}},
		{[]string{"Always squash commits.", "Scratch that. Never squash commits."}, []string{"Never squash commits."}},
		{
			[]string{"We decided to use SQLite because it is small.", "We decided to use Postgres instead because we need JSONB."},
			[]string{"We decided to use Postgres instead because we need JSONB."},
		},
		{
			[]string{"Remember that production listens on port 5432.", port, "Sorry, I meant 6432."},
			[]string{"production listens on port 5432.", right},
		},

		{[]string{port, "Remember that " + right}, []string{old, right}},
		{[]string{port, "Sorry, also remember that " + right}, []string{old, right}},
		{[]string{port, "Actually, remember that production listens on port 5433."}, []string{old, "production listens on port 5433."}},
		{[]string{port, "The test is wrong. Remember that production listens on port 6432."}, []string{old, "production listens on port 6432."}},
		{[]string{port, "Sorry, is it 6432?"}, []string{old}},
		{[]string{port, "Fix the footer.", "Sorry, I meant 2."}, []string{old}},
		{[]string{port + " Remember that CI has 4 cores.", "Sorry, I meant 8."}, []string{old, "CI has 4 cores."}},
		{[]string{"Always run the tests.", "Now run the linter."}, []string{"Always run the tests."}},
		{[]string{"Always run the tests.", "Sorry, run the tests."}, []string{"Always run the tests."}},
		{[]string{"Always run the tests.", "That was wrong. Run the tests."}, []string{"Always run the tests."}},
	} {
		sheet := factSheet{saved: func(string) []*events.Memory { return nil }}
		for _, text := range c.said {
			sheet.hear(text)
		}
		var got []string
		for _, f := range sheet.list {
			got = append(got, f.Fact)
		}
		assert.Equal(t, c.want, got, c.said)
	}
}
