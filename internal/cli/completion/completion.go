// Package completion completes a daybook command line in bash, zsh and fish.
//
// The shells' scripts know no command. They hand the line to "daybook completion SHELL --line", which
// reads it with the parser that will run it, so a script outlives upgrades. File names are left to
// the shell, which knows how to quote them.
package completion

import (
	"embed"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/shell"
)

//go:embed all:scripts
var scripts embed.FS

// Files names each shell's script as that shell looks for it.
var Files = map[string]string{"bash": "daybook.bash", "zsh": "_daybook", "fish": "daybook.fish"}

// Script returns the script for one of the shells in Files.
func Script(shell string) ([]byte, error) { return scripts.ReadFile("scripts/" + Files[shell]) }

// anyFile is the answer that makes a script complete a file name.
const anyFile = ":files"

// Values returns what a flag or an argument may be, where the grammar does not say. The scripts
// insert these words unquoted.
type Values func(before *kong.Context, of *kong.Value) []string

// Suggest returns what can stand for the last word of a line that ends at the cursor. A suggestion
// may go on with a tab and its description. Nothing in the line is run.
func Suggest(parser *kong.Kong, line string, values Values) []string {
	const cursor = "_" // makes a word of an empty one
	words, err := shell.Fields(line+cursor, os.Getenv)
	if err != nil || len(words) < 2 { // as inside quotes, which only a file name needs
		return []string{anyFile}
	}
	before, word := words[1:len(words)-1], strings.TrimSuffix(words[len(words)-1], cursor)
	if flag, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(flag, "--") {
		before, word = append(before, flag), value
	}
	trace, err := kong.Trace(parser, before)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(candidates(trace, word, values), func(s string) bool {
		return s != anyFile && !strings.HasPrefix(s, word)
	})
}

func candidates(trace *kong.Context, word string, values Values) (all []string) {
	node, given := position(trace)
	flags := slices.Concat(node.AllFlags(true)...)
	if node.DefaultCmd != nil {
		flags = append(flags, node.DefaultCmd.Flags...)
	}
	if i := slices.IndexFunc(flags, func(f *kong.Flag) bool { return awaitsValue(f, trace.Args) }); i >= 0 {
		return valuesOf(trace, flags[i].Value, values)
	}
	switch last := len(node.Positional) - 1; {
	case strings.HasPrefix(word, "-"):
		for _, flag := range flags {
			all = append(all, "--"+flag.Name+"\t"+flag.Help)
		}
	case trace.Error != nil:
	case given <= last || last >= 0 && node.Positional[last].IsCumulative():
		return valuesOf(trace, node.Positional[min(given, last)], values)
	default:
		for _, command := range node.Children {
			if !command.Hidden {
				all = append(all, command.Name+"\t"+command.Help)
			}
		}
	}
	return all
}

// position returns the last command that the line names, and how many of its arguments follow.
func position(trace *kong.Context) (node *kong.Node, given int) {
	node = trace.Model.Node
	for _, step := range trace.Path {
		switch {
		case step.Positional != nil:
			given++
		case step.Command != nil && slices.Contains(trace.Args, step.Command.Name): // not chosen by default
			node = step.Command
		}
	}
	return node, given
}

func awaitsValue(flag *kong.Flag, before []string) bool {
	if len(before) == 0 || flag.IsBool() {
		return false
	}
	last := before[len(before)-1]
	return last == "--"+flag.Name || last == "-"+string(flag.Short)
}

func valuesOf(trace *kong.Context, v *kong.Value, values Values) []string {
	switch {
	case v.Enum != "":
		return v.EnumSlice()
	case slices.Contains([]string{"path", "existingfile", "existingdir"}, v.Tag.Type),
		slices.Contains([]string{"FILE", "DIR"}, v.Tag.PlaceHolder),
		slices.Contains([]string{"file", "file|text", "source"}, v.Name):
		return []string{anyFile}
	}
	return values(trace, v)
}
