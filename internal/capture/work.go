package capture

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"daybook/internal/transcript"
)

const maxFiles, maxCommits = 30, 12

// work is what the assistant's tools got done.
type work struct {
	files   []string // that were changed
	commits []string // the messages of the latest

	pending map[string]transcript.Entry // the tool uses that have no result yet, by call
}

// track takes in a tool's use or result. relative returns a file's name in the project, or "".
func (w *work) track(e transcript.Entry, relative func(string) string) {
	if e.Kind == transcript.ToolUse {
		if w.pending == nil {
			w.pending = map[string]transcript.Entry{}
		}
		w.pending[e.Call] = e
		return
	}
	use, found := w.pending[e.Call]
	if e.Kind != transcript.ToolResult || !found {
		return
	}
	delete(w.pending, e.Call)
	if e.Failed {
		return
	}
	if use.File != "" && len(w.files) < maxFiles {
		if file := relative(use.File); file != "" && !slices.Contains(w.files, file) {
			w.files = append(w.files, file)
		}
	}
	w.commits = append(w.commits, commitMessages(use.Command)...)
	w.commits = w.commits[max(0, len(w.commits)-maxCommits):]
}

// Rewrite passes each of the texts through change.
func (w *work) Rewrite(change func(string) string) {
	for _, texts := range [][]string{w.files, w.commits} {
		for i := range texts {
			texts[i] = change(texts[i])
		}
	}
}

// commitMessages returns the message of each "git commit" in a shell command.
func commitMessages(command string) (messages []string) {
	if len(command) > maxHeld || !strings.Contains(command, "commit") {
		return nil
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(script) {
		if stmt, ok := node.(*syntax.Stmt); ok && isCommit(stmt) {
			if message := quotedText(stmt); message != "" {
				messages = append(messages, message)
			}
		}
	}
	return messages
}

func isCommit(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "git" &&
		slices.ContainsFunc(call.Args, func(arg *syntax.Word) bool { return arg.Lit() == "commit" })
}

// quotedText returns what a statement has in quotes and here-documents, which is where a message stands.
func quotedText(stmt *syntax.Stmt) string {
	var texts []string
	literals := func(parts []syntax.WordPart) {
		for _, part := range parts {
			if literal, ok := part.(*syntax.Lit); ok {
				texts = append(texts, literal.Value)
			}
		}
	}
	for node := range syntax.Preorder(stmt) {
		switch n := node.(type) {
		case *syntax.SglQuoted:
			texts = append(texts, n.Value)
		case *syntax.DblQuoted:
			literals(n.Parts)
		case *syntax.Redirect:
			if n.Hdoc != nil {
				literals(n.Hdoc.Parts)
			}
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}
