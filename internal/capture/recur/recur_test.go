package recur

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/transcript"
)

// find reads a session in which "$ " opens a command, "@" the call of another tool, " ! " parts either from its
// error, "edit" changes a file, and any other line is the person's.
func find(start time.Time, lines ...string) *Finder {
	f := new(Finder)
	for i, line := range lines {
		e := transcript.Entry{Offset: int64(i), Time: start.Add(time.Duration(i) * time.Second), Call: "call"}
		switch command, ok := strings.CutPrefix(line, "$ "); {
		case ok:
			command, e.Error, e.Failed = strings.Cut(command, " ! ")
			f.Add(transcript.Entry{Kind: transcript.ToolUse, Call: e.Call, Command: command})
			e.Kind = transcript.ToolResult
		case strings.HasPrefix(line, "@"):
			command, e.Error, e.Failed = strings.Cut(line[1:], " ! ")
			tool, input, _ := strings.Cut(command, " ")
			f.Add(transcript.Entry{Kind: transcript.ToolUse, Call: e.Call, Tool: tool, Input: input})
			e.Kind = transcript.ToolResult
		case line == "edit":
			e.Kind, e.File = transcript.ToolUse, "main.go"
		default:
			e.Kind, e.Text = transcript.Human, line
		}
		f.Add(e)
	}
	return f
}

// recurring returns what recurs in the last of some sessions.
func recurring(t *testing.T, start time.Time, evidence []string, sessions ...[]string) Recurring {
	x := NewIndex(t.TempDir(), nil)
	var f *Finder
	for i, lines := range sessions {
		f = find(start, lines...)
		x.Note(t.Context(), "", fmt.Sprint(i), "transcript", f)
		x.Note(t.Context(), "", fmt.Sprint(i), "transcript", f)
	}
	return x.Recurring(f, func() []string { return evidence })
}

func TestLessons(t *testing.T) {
	const (
		refused = "$ make test ! Exit code 2\n--- FAIL: TestOrders\ndial tcp 127.0.0.1:5432: connection refused\nmake: *** [test] Error 1"
		missing = "@Read lint.yml ! File does not exist."
		up      = "docker compose up -d db"
	)
	for name, c := range map[string]struct {
		sessions [][]string
		worked   []string
	}{
		"once":                      {[][]string{{refused, "$ " + up, "$ make test"}}, nil},
		"twice in a session":        {[][]string{{refused, refused, "$ ls", "$ " + up, "$ make test"}}, []string{up, "make test"}},
		"in two sessions":           {[][]string{{strings.Replace(refused, "5432", "6543", 1)}, {refused, "$ " + up, "$ make test"}}, []string{up, "make test"}},
		"another error":             {[][]string{{"$ make test ! Exit code 2\nerror: disk full"}, {refused, "$ " + up, "$ make test"}}, nil},
		"never solved":              {[][]string{{refused}, {refused, "$ cat Makefile"}}, nil},
		"went away":                 {[][]string{{refused}, {refused, "$ make test 2>&1 | tail -5"}}, nil},
		"a bug":                     {[][]string{{refused}, {refused, "edit", "$ make test"}}, nil},
		"a bug that comes back":     {[][]string{{refused}, {refused}, {refused, "edit", "$ make test"}}, []string{"make test"}},
		"a variable":                {[][]string{{refused}, {refused, "$ export PGPORT=5433", "$ make test"}}, []string{"export PGPORT=5433", "make test"}},
		"no output":                 {[][]string{{"$ grep x f ! Exit code 1", "$ grep x g ! Exit code 1", "$ grep x h"}}, nil},
		"a merge conflict":          {[][]string{{"$ git merge a ! CONFLICT (content): x", "$ git merge a ! CONFLICT (content): x", "$ git merge --abort"}}, nil},
		"another command":           {[][]string{{"$ pytest ! pytest: command not found"}, {"$ pytest ! pytest: command not found", "$ tox", "$ git status"}}, []string{"tox"}},
		"other folders, coloured":   {[][]string{{"$ go vet ! open /a/b/go.work: no such file"}, {"$ go vet ! \x1b[31mopen /c/go.work: no such file\x1b[0m\r\n", "$ GOWORK=off go vet"}}, []string{"GOWORK=off go vet"}},
		"a look in between":         {[][]string{{refused}, {refused, "@Read Makefile", "$ " + up, "$ make test"}}, []string{up, "make test"}},
		"a tool's slip":             {[][]string{{missing}, {missing, missing, "@Read lint.yaml"}}, nil},
		"a tool's error":            {[][]string{{missing}, {missing}, {missing, "$ ls", "@Read lint.yaml", "@Read main.go"}}, []string{"ls", "Read lint.yaml"}},
		"a tool's passing fault":    {[][]string{{missing}, {missing}, {missing, "@Read lint.yml"}}, nil},
		"a tool given up":           {[][]string{{missing}, {missing}, {missing, "$ make lint", "$ git status"}}, []string{"make lint"}},
		"other errors, one heading": {[][]string{{"@db a ! ### Error\nNo table"}, {"@db a ! ### Error\nNo row"}, {"@db a ! ### Error\nNo key", "@db b"}}, nil},
		"in German":                 {[][]string{{"$ python x ! python: Befehl nicht gefunden"}, {"$ python x ! python: Befehl nicht gefunden", "$ python3 x"}}, []string{"python3 x"}},
	} {
		found := recurring(t, time.Time{}, nil, c.sessions...).Lessons
		if c.worked == nil {
			assert.Empty(t, found, name)
		} else if assert.Len(t, found, 1, name) {
			assert.Equal(t, c.worked, found[0].Worked, name)
		}
	}

	twice := []string{refused, refused, "$ " + up, "$ make test"}
	for quote, shown := range map[string]int{"dial tcp 10.0.0.7:5432: connection refused": 0, "connection refused": 0, up: 0, "make test": 1} {
		assert.Len(t, recurring(t, time.Time{}, []string{quote}, twice).Lessons, shown, quote)
	}
}

func TestAGistIsShortAndStartsAtTheError(t *testing.T) {
	output := "Exit code 1\nTraceback (most recent call last):\n  File \"x.py\", line 1\n    import yaml\nModuleNotFoundError: No module named 'yaml'\n"
	assert.Equal(t, "ModuleNotFoundError: No module named 'yaml'", Gist(output))
	assert.Less(t, len(Gist(strings.Repeat("error "+strings.Repeat("x", 900)+"\n", 10))), 700)
}

func TestHabits(t *testing.T) {
	thrice := func(message string) [3]string { return [3]string{message, message, message} }
	plan := "Implement the following plan:\n" + strings.Repeat("- Add the endpoint to the router\n", 30)
	for _, c := range []struct {
		said       [3]string
		text, rule string
	}{
		{[3]string{"Fix the parser and update the changelog.", "Can you also update the CHANGELOG?", "Nice. Please update the changelog too"}, "Please update the changelog too", "update the changelog"},
		{[3]string{"update CHANGELOG.md", "you forgot the changelog", "ok, update the changelog"}, "update the changelog", "update the changelog"},
		{[3]string{"no, use pnpm not npm", "We use pnpm, not npm", "Use pnpm, not npm!"}, "Use pnpm", "Use pnpm"},
		{thrice("Don't mock the database"), "Don't mock the database", "Don't mock the database"},
		{thrice("Bitte das Änderungsprotokoll aktualisieren"), "Bitte das Änderungsprotokoll aktualisieren", ""},
		{thrice("请更新变更日志。"), "请更新变更日志", ""},
		{thrice(plan + "Then bump the version."), "Then bump the version", "bump the version"},
		{said: [3]string{"update the changelog", "update the changelog", "don't update the changelog"}},
		{said: [3]string{"update the changelog", "update the changelog", "update the readme"}},
		{said: [3]string{"hi", "update the changelog. Update the changelog!", "update the changelog"}},
		{said: thrice("Looks good, commit the changes and push. Thanks!")},
		{said: thrice("What does the parser do?")},
		{said: thrice("The tests are failing")},
		{said: thrice("Medium Severity")},
		{said: thrice("see this:\n```\nrun the migrations\n```\n> update the changelog")},
		{said: thrice(plan + "If you need details, read the full transcript at: /home/a/b.jsonl")},
	} {
		found := recurring(t, time.Time{}, nil, c.said[:1], c.said[1:2], c.said[2:]).Habits
		if c.text == "" {
			assert.Empty(t, found, c.said[2])
		} else if assert.Equal(t, []Habit{{Text: c.text, Sessions: 3}}, found, c.said[2]) {
			assert.Equal(t, c.rule, found[0].Rule())
		}
	}
}

func TestAQuotedHabitIsMarkedInAnyWording(t *testing.T) {
	said := []string{"update the changelog"}
	found := recurring(t, time.Time{}, []string{"Can you also update the CHANGELOG?"}, said, said, said).Habits
	require.Len(t, found, 1)
	assert.True(t, found[0].Proposed)
}

func TestAResumedSessionsCopiesCountOnce(t *testing.T) {
	said := []string{"update the changelog", "$ python x ! python: command not found", "$ python3 x"}
	assert.Zero(t, recurring(t, time.UnixMilli(1_700_000_000_123), nil, said, said, said))
}
