// Package shell reads a shell command without running it, and says which files it plainly writes.
//
// It follows cd, variables, loops and nested shells as far as the text alone tells. What a program
// does with its arguments is known only for the common ones, so it errs towards finding nothing.
package shell

import (
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"daybook/internal/host"
	"daybook/internal/host/guard"
)

const (
	// unknown stands for text that only running the command would give. As a path it is nowhere.
	unknown = "/\uFFFD"

	// These bound the work that a short command can ask for.
	maxValue = 1024
	maxSteps = 20000
)

// A Write is a path that a command changes.
type Write struct {
	Path   string // absolute, and not cleaned
	Remove bool   // the entry itself goes, with all that is under it
}

// Effects is what a command does.
type Effects struct {
	Writes   []Write
	Commands [][]string // that it runs, each a program and its arguments
	Changed  []string   // the variables that it sets or unsets; "*" if it clears the environment
}

// Runs reports whether one of the commands starts the program with this base name.
func (e Effects) Runs(program string) bool {
	return slices.ContainsFunc(e.Commands, func(command []string) bool { return filepath.Base(command[0]) == program })
}

// Read returns the effects of a command that starts in dir. known has the values of variables, and of
// command substitutions by their text, such as "git rev-parse --show-toplevel". respell turns each absolute
// path of the command into this process's name for the same file.
func Read(command, dir string, known map[string]string, respell func(string) string) Effects {
	s := scope{Effects: new(Effects), steps: new(maxSteps), values: map[string]string{}, respell: respell}
	maps.Copy(s.values, known)
	s.values["PWD"] = dir
	s.script(command)
	return *s.Effects
}

// A scope is one shell or subshell.
type scope struct {
	*Effects
	values map[string]string
	steps  *int // that are left, for all scopes together

	respell func(string) string
}

// step reports whether there is time for one more word or command.
func (s scope) step() bool {
	*s.steps--
	return *s.steps > 0
}

func (s scope) subshell() scope {
	s.values = maps.Clone(s.values)
	return s
}

// script reads statements up to the first that cannot be parsed, as a shell would run them.
func (s scope) script(text string) {
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err != nil || !s.step() {
			return
		}
		syntax.Walk(stmt, s.visit)
	}
}

func (s scope) visit(node syntax.Node) (descend bool) {
	var inner []*syntax.Stmt
	switch n := node.(type) {
	case *syntax.Subshell:
		inner = n.Stmts
	case *syntax.CmdSubst:
		inner = n.Stmts
	case *syntax.ProcSubst:
		inner = n.Stmts
	case *syntax.Stmt:
		s.patch(n)
	case *syntax.Redirect:
		s.redirect(n)
	case *syntax.Assign:
		if n.Name != nil && !n.Naked {
			s.set(n.Name.Value, strings.Join(s.fields(n.Value), " "))
		}
	case *syntax.DeclClause:
		s.declare(n)
	case *syntax.WordIter:
		s.set(n.Name.Value, append(s.fields(n.Items...), unknown)[0])
	case *syntax.CallExpr:
		s.run(s.fields(n.Args...))
	}
	if inner != nil {
		sub := s.subshell()
		for _, stmt := range inner {
			syntax.Walk(stmt, sub.visit)
		}
	}
	return inner == nil && s.step()
}

// declare notes the variables that a declaration takes out of the environment.
func (s scope) declare(d *syntax.DeclClause) {
	withdraws := false
	for _, arg := range d.Args {
		switch {
		case arg.Name != nil && withdraws:
			s.Changed = append(s.Changed, arg.Name.Value)
		case arg.Name == nil && arg.Value != nil:
			option := arg.Value.Lit()
			withdraws = withdraws || option == "+x" || option == "-n" && d.Variant.Value == "export"
		}
	}
}

// patch notes the files of a patch that a statement gives to apply_patch, as an argument or a here-document.
func (s scope) patch(stmt *syntax.Stmt) {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "apply_patch" {
		return
	}
	texts := s.fields(call.Args[1:]...)
	for _, r := range stmt.Redirs {
		if r.Hdoc != nil {
			texts = append(texts, r.Hdoc.Lit())
		}
	}
	s.write(host.PatchedFiles(strings.Join(texts, "\n"))...)
}

func (s scope) redirect(r *syntax.Redirect) {
	switch r.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob, syntax.RdrInOut:
		s.write(s.fields(r.Word)...)
	case syntax.DplOut:
		if lit := r.Word.Lit(); lit == "" || strings.Trim(lit, "0123456789-") != "" { // a file, not a descriptor
			s.write(s.fields(r.Word)...)
		}
	}
}

func (s scope) set(name, value string) {
	if len(value) > maxValue {
		value = unknown
	}
	s.values[name], s.Changed = value, append(s.Changed, name)
}

func (s scope) get(name string) string {
	if value, ok := s.values[name]; (ok || name == "IFS") && s.step() {
		return value
	}
	return unknown
}

// fields expands words. Patterns stay as they are, since a pattern in a folder is in that folder.
func (s scope) fields(words ...*syntax.Word) (fields []string) {
	cfg := &expand.Config{
		Env:       expand.FuncEnviron(s.get),
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
		CmdSubst: func(w io.Writer, c *syntax.CmdSubst) error {
			_, err := io.WriteString(w, s.get(substitution(c)))
			return err
		},
	}
	for field, err := range expand.FieldsSeq(cfg, slices.DeleteFunc(slices.Clone(words), func(w *syntax.Word) bool { return w == nil })...) {
		if err != nil || !s.step() {
			break
		}
		fields = append(fields, field)
	}
	return fields
}

// substitution returns the name under which the output of c may be known.
func substitution(c *syntax.CmdSubst) string {
	var words []string
	for _, stmt := range c.Stmts {
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
			for _, word := range call.Args {
				words = append(words, word.Lit())
			}
		}
	}
	if slices.Equal(words, []string{"pwd"}) {
		return "PWD"
	}
	return strings.Join(words, " ")
}

func (s scope) abs(path string) string { return s.respell(guard.Abs(s.values["PWD"], path)) }

func (s scope) write(paths ...string)  { s.note(false, paths) }
func (s scope) remove(paths ...string) { s.note(true, paths) }

func (s scope) note(remove bool, paths []string) {
	for _, path := range paths {
		if path != "" && path != "-" {
			s.Writes = append(s.Writes, Write{s.abs(path), remove})
		}
	}
}

func (s scope) cd(dir string) {
	if dir == "-" {
		dir = s.get("OLDPWD")
	}
	from := s.values["PWD"]
	s.set("PWD", filepath.Clean(s.abs(dir)))
	s.set("OLDPWD", from)
}
