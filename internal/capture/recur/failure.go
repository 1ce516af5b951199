package recur

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"daybook/internal/host/guard/shell"
	"daybook/internal/lib/plain"
	"daybook/internal/recall/command"
)

const (
	// reach is how many commands may succeed after a failure before it counts as given up.
	reach = 4
	// maxCommand is the length in bytes past which a command is a script, and no lesson.
	maxCommand = 4 << 10
)

// A Lesson is an error that recurs, with the commands or other calls that worked after it.
type Lesson struct {
	Tool    string // that failed, or "" for a shell
	Command string // for another tool, its name and arguments
	Output  string // whole, since a secret is only recognised so; Gist shortens it
	Worked  []string
	Edited  bool // files were changed before the last of those

	Times, Sessions int
	signature       string
}

// Rewrite passes each of the lesson's texts through change.
func (l *Lesson) Rewrite(change func(string) string) {
	l.Command, l.Output = change(l.Command), change(l.Output)
	for i := range l.Worked {
		l.Worked[i] = change(l.Worked[i])
	}
}

// A failure is a Lesson in the making.
type failure struct {
	Lesson
	state outcome
}

type outcome int

const (
	waiting outcome = iota
	solved
	givenUp
	dismissed
)

var (
	// complaint marks a line that says what is wrong.
	complaint = regexp.MustCompile(`(?i)(error|exception)\b|\b(err|fatal|panic|denied|refused|forbidden|unauthorized|invalid|unknown|` +
		`unrecognized|unsupported|undefined|missing|cannot|can't|could not|couldn't|unable|failed|expired|timed out|not found|no such|no matches|already in use)\b`)
	// noise marks a line that any failure may have, or that the host wrote about a command which never ran.
	noise = regexp.MustCompile(`(?i)^\W*error\W*$|^\W*(error: )?exit (code|status) \d+\W*$|^traceback \(|^(ok|\?|pass)\s|^(\[\S+\] )?[$>#] |` +
		`\btask failed|\*\*\* \[|\bcommand failed with exit code|^\W*fail(ed)?\W*$|^\W*fail[:\s]|\bfunc |^\s*raise\b`)
	// ordinary marks the errors of work in progress, which teach nothing: merge conflicts.
	ordinary = regexp.MustCompile(`(?m)^CONFLICT \(|^error: could not apply`)

	colour    = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)
	directory = regexp.MustCompile(`(?:[A-Za-z]:)?[/\\~][^\s'":]*[/\\]`)
	figure    = regexp.MustCompile(`\b[0-9a-f]{7,}\b|\d+`)
)

// lines returns the lines of an output, without colours and noise.
func lines(output string) []string {
	all := strings.FieldsFunc(colour.ReplaceAllString(output, ""), func(r rune) bool { return r == '\n' || r == '\r' })
	return slices.DeleteFunc(all, func(line string) bool {
		return !strings.ContainsFunc(line, unicode.IsLetter) || noise.MatchString(line)
	})
}

// fromError returns the lines of an output from the first that says what is wrong. If none does in English,
// a short output is taken whole.
func fromError(output string) []string {
	const short = 3
	all := lines(output)
	if i := slices.IndexFunc(all, complaint.MatchString); i >= 0 {
		return all[i:]
	}
	if len(all) <= short {
		return all
	}
	return nil
}

func errorLine(output string) string {
	if found := fromError(output); len(found) > 0 && !ordinary.MatchString(output) {
		return found[0]
	}
	return ""
}

// Gist returns the few lines of a command's output that say what is wrong.
func Gist(output string) string {
	const most, longest = 3, 200
	var gist []string
	for _, line := range fromError(output) {
		if line = plain.Clip(plain.Line(line), longest); len(gist) < most && !slices.Contains(gist, line) {
			gist = append(gist, line)
		}
	}
	return strings.Join(gist, "\n")
}

// signature returns what stays the same when an error recurs: its line without folders, figures and hashes.
func signature(line string) string {
	const longest = 160
	line = strings.ToLower(plain.Line(plain.Clip(line, 4*longest)))
	return plain.Clip(figure.ReplaceAllString(directory.ReplaceAllString(line, ""), "0"), longest)
}

func (f *Finder) failed(s step, output, signature string) {
	const most = 50
	f.failures = slices.DeleteFunc(f.failures, func(old failure) bool {
		return old.state == dismissed || old.state == waiting && old.signature == signature
	})
	lesson := Lesson{Tool: s.tool, Command: s.text, Output: colour.ReplaceAllString(output, ""), signature: signature}
	f.failures = latest(append(f.failures, failure{Lesson: lesson}), most)
}

func (f *Finder) edited() {
	for i := range f.failures {
		if f.failures[i].state == waiting && f.failures[i].Tool == "" { // for another tool, an edit is a call like any other
			f.failures[i].Edited = true
		}
	}
}

func (f *Finder) succeeded(s step) {
	for i := range f.failures {
		switch failure := &f.failures[i]; {
		case failure.state != waiting:
		case failure.Tool != "":
			failure.followCall(s)
		case s.tool == "":
			failure.follow(s.text)
		}
	}
}

// followCall takes in a call that succeeded after another tool than a shell failed. One of that tool ends the search.
func (f *failure) followCall(next step) {
	repeated := next.text == f.Command && len(f.Worked) == 0
	f.Worked = append(f.Worked, next.text)
	switch {
	case repeated:
		f.state = dismissed
	case next.tool == f.Tool:
		f.state = solved
	case len(f.Worked) >= reach:
		f.state = givenUp
	}
}

// follow takes in a command that succeeded after the failure. One that is much like the failed command ends
// the search. If it is the same and nothing was done in between, the fault went away, which is no lesson.
func (f *failure) follow(next string) {
	failed, worked := wordsOf(f.Command), wordsOf(next)
	switch {
	case !resembles(failed, worked):
		if !routine(next) {
			f.Worked = append(f.Worked, next)
		}
		if len(f.Worked) >= reach {
			f.state = givenUp
		}
	case slices.Equal(failed, worked) && len(f.Worked) == 0 && !f.Edited:
		f.state = dismissed
	default:
		f.Worked, f.state = append(f.Worked, next), solved
	}
}

// lessons returns the failures after which something worked. Where the command was not tried again in any
// form, that is the next one which did any work, unless the work had moved on to editing.
func (f *Finder) lessons() (found []Lesson) {
	for _, failure := range f.failures {
		switch {
		case failure.state == solved:
			found = append(found, failure.Lesson)
		case failure.state != dismissed && len(failure.Worked) > 0 && !failure.Edited:
			failure.Worked = failure.Worked[:1]
			found = append(found, failure.Lesson)
		}
	}
	return found
}

// recurs reports whether the error has been seen often enough. One that an edit fixed is mostly a bug in work
// in progress, and that of another tool than a shell mostly a slip, so these have to come back as a habit does.
func (l *Lesson) recurs() bool {
	if l.Edited || l.Tool != "" {
		return l.Sessions >= habitSessions
	}
	return l.Times >= lessonTimes
}

// routine reports whether a command only looks around.
func routine(text string) bool {
	effects := shell.Read(text, "/", nil, func(path string) string { return path })
	return len(effects.Changed) == 0 && len(command.Distinct(effects.Commands)) == 0
}

// plumbing is what only moves or trims a command's output.
var plumbing = regexp.MustCompile(`\d?>&\d|\d?>\s*/dev/null|\|\s*(head|tail)\b[^|;&]*`)

// wordsOf returns the words of a command, in order.
func wordsOf(command string) []string {
	return strings.FieldsFunc(plumbing.ReplaceAllString(command, ""), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`"';&|`, r)
	})
}

// resembles reports whether a command has at least half of the words of one that failed.
func resembles(failed, next []string) bool {
	shared := 0
	for _, word := range failed {
		if slices.Contains(next, word) {
			shared++
		}
	}
	return 2*shared >= len(failed)
}

// quotes reports whether a draft's evidence is from this error, or is a command that fixed it.
func (l *Lesson) quotes(evidence string) bool {
	const shortest = 12
	var shown []string
	for line := range strings.Lines(Gist(l.Output)) {
		shown = append(shown, signature(line))
	}
	return slices.ContainsFunc(lines(evidence), func(line string) bool {
		quote := signature(line)
		overlaps := func(s string) bool {
			return min(len(s), len(quote)) >= shortest && (strings.Contains(s, quote) || strings.Contains(quote, s))
		}
		return quote == l.signature || slices.ContainsFunc(shown, overlaps) || slices.Contains(l.Worked, line) && line != l.Command
	})
}
