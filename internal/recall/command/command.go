// Package command names shell commands as people do, such as "git commit", and finds those names in prose.
package command

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Command is a program and the arguments that say what it is asked to do.
type Command []string

var (
	// routine are the programs that an agent runs all the time to look around, and the wrappers, whose
	// commands count by themselves. Most are also ordinary words.
	routine = strings.Fields(`[ awk bash basename cat cd command cut date diff dirname echo env eval exec exit export false file
		find grep head jq ls mkdir nice nohup popd printf pushd pwd read rg sed set sh sleep sort stat sudo tail tee test
		time timeout touch tr tree true uniq unset wc which xargs zsh`)
	// interpreters run a script or a module, which is then the command.
	interpreters = strings.Fields(`bash node python python3 ruby sh zsh`)
	// groups are followed by a further word of the name, as in "npm run build" and "gh pr merge".
	groups = strings.Fields(`compose exec issue mod pip pr run s3 state system tool workspace`)
	// valueOptions take a value and often stand before the subcommand, as in "git -C dir commit".
	valueOptions = strings.Fields(`-C -c -f -n -p -R --context --file --filter --namespace --prefix --profile`)
	// vague are the subcommands that say nothing of the work by themselves.
	vague = strings.Fields(`add check describe diff get help info list log ls run show status version view`)

	script     = regexp.MustCompile(`^\S+\.\w+$`)
	recursive  = regexp.MustCompile(`^(-[fiv]*[rR][fiv]*|--recursive)$`)
	subcommand = regexp.MustCompile(`^[a-z][a-z0-9:_-]*$`)
)

// Distinct returns the different commands among some argument lists, but for the routine ones.
func Distinct(argumentLists [][]string) (commands []Command) {
	for _, args := range argumentLists {
		c := of(args)
		if c != nil && !slices.ContainsFunc(commands, func(other Command) bool { return slices.Equal(c, other) }) {
			commands = append(commands, c)
		}
	}
	return commands
}

func of(args []string) Command {
	if len(args) > 1 && slices.Contains(interpreters, filepath.Base(args[0])) {
		i := 1 + slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if i > 0 && (args[i-1] == "-m" || script.MatchString(args[i])) {
			args = args[i:]
		}
	}
	if len(args) == 0 || slices.Contains(routine, filepath.Base(args[0])) {
		return nil
	}
	c := Command{strings.ToLower(filepath.Base(args[0]))}
	if filepath.Ext(c[0]) != "" { // a script's name says it all
		return c
	}
	if c[0] == "rm" { // people tell its uses apart by the option, not by what follows it
		if slices.ContainsFunc(args, recursive.MatchString) {
			c = append(c, "-rf")
		}
		return c
	}
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains(valueOptions, arg):
			i++
		case strings.HasPrefix(arg, "-"):
		case !subcommand.MatchString(arg):
			return c
		case slices.Contains(groups, arg):
			c = append(c, arg)
		default:
			return append(c, arg)
		}
	}
	return c
}

// IsPlainWord reports whether the name is one word that prose may use for something else, such as "make".
func (c Command) IsPlainWord() bool { return len(c) == 1 && filepath.Ext(c[0]) == "" }

// String returns the command's name.
func (c Command) String() string { return strings.Join(c, " ") }

// NamedIn reports whether a text has the command's name, in any letter case and with any path before it.
// A plain word counts only in backticks or after "run".
func (c Command) NamedIn(text string) bool {
	if c.IsPlainWord() {
		return strings.Contains(text, "`"+c[0]) || Command{"run", c[0]}.NamedIn(text)
	}
	words := wordsOf(text)
	for i := range words {
		if slices.Equal(words[i:min(len(words), i+len(c))], c) {
			return true
		}
	}
	return false
}

// ActionIn reports whether a text speaks of what the command does, as "before committing" does of "git commit".
func (c Command) ActionIn(text string) bool {
	const shortest = 4
	action := c[len(c)-1]
	if len(c) == 1 || len(action) < shortest || slices.Contains(vague, action) {
		return false
	}
	stem := strings.TrimRight(action, "ey")
	return slices.ContainsFunc(wordsOf(text), func(word string) bool {
		ending, ok := strings.CutPrefix(word, stem)
		ending = strings.TrimPrefix(ending, stem[max(0, len(stem)-1):]) // the doubled letter of "committed"
		return ok && slices.Contains(endings, ending)
	})
}

var endings = []string{"", "e", "y", "s", "es", "ys", "ies", "ed", "yed", "ied", "ing", "ying"}

// wordsOf cuts text as a shell and a reader both would, so that "git commit" is not in "git commit-tree".
func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:/", r)
	})
	for i, word := range words {
		word = strings.TrimRight(word, ".:")
		if recursive.MatchString(word) {
			word = "-rf"
		}
		words[i] = word[strings.LastIndexByte(word, '/')+1:]
	}
	return words
}
