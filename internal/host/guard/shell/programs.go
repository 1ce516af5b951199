package shell

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Each may follow other options in one word, but not those that take the rest of it as their value,
// as in perl's -Mstrict.
var (
	commandOption = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
	inPlaceOption = regexp.MustCompile(`^(-[0-9Ealnprsuwz]*i|--in-place)`)
)

// run notes what one simple command does.
func (s scope) run(command []string) {
	if len(command) == 0 || !s.step() {
		return
	}
	program, args := filepath.Base(command[0]), arguments(command[1:])
	s.Commands = append(s.Commands, command)
	switch operands := args.operands(); program {
	case "cd", "pushd":
		s.cd(append(operands, s.get("HOME"))[0])
	case "popd":
		s.cd("-")
	case "unset":
		s.Changed = append(s.Changed, operands...)
	case "eval":
		s.script(strings.Join(args, " "))
	case "sh", "bash", "zsh", "dash":
		if i := slices.IndexFunc(args, commandOption.MatchString); i >= 0 {
			s.subshell().script(append(args[i:].operands(), "")[0])
		}
	case "env", "sudo", "command", "builtin", "exec", "nohup", "nice", "timeout", "xargs":
		s.wrapped(program, args)
	case "tee", "touch", "truncate", "shred", "sponge":
		s.write(operands...)
	case "rm", "rmdir", "unlink":
		s.remove(operands...)
	case "cp", "install", "ln", "rsync", "mv":
		s.transfer(program, args)
	case "sed", "gsed", "perl":
		if slices.ContainsFunc(args, inPlaceOption.MatchString) {
			s.write(s.existing(operands)...) // which tells the files from the script
		}
	case "dd":
		s.write(args.values("", "of")...)
	case "sort", "curl":
		s.write(args.values("-o", "--output")...)
	case "wget":
		s.write(args.values("-O", "--output-document")...)
	case "find":
		s.find(args)
	default:
		s.cmdlet(program, args)
	}
}

// wrapped runs the command that follows a wrapper's own options, numbers and assignments.
func (s scope) wrapped(wrapper string, args arguments) {
	for i := 0; i < len(args); i++ {
		name, value, assigns := strings.Cut(args[i], "=")
		switch {
		case name == "-u" && i+1 < len(args): // a variable for env, and a user for sudo
			i++
			s.Changed = append(s.Changed, args[i])
		case wrapper == "env" && strings.HasPrefix(name, "-u"):
			s.Changed = append(s.Changed, name[len("-u"):])
		case wrapper == "exec" && name == "-c", wrapper == "env" && slices.Contains([]string{"-", "-i", "--ignore-environment"}, name):
			s.Changed = append(s.Changed, "*")
		case name == "--unset":
			s.Changed = append(s.Changed, value)
		case assigns:
			s.Changed = append(s.Changed, name)
		case strings.IndexAny(name, "-0123456789") != 0:
			s.run(args[i:])
			return
		}
	}
}

// transfer notes where a program that copies, links or moves puts its sources.
func (s scope) transfer(program string, args arguments) {
	var target string
	sources := args.without("--exclude", "--include").operands()
	if named := args.values("-t", "--target-directory"); len(named) > 0 && program != "rsync" {
		target, sources = named[0], args.without("-t", "--target-directory").operands()
	} else if n := len(sources); n > 1 {
		target, sources = sources[n-1], sources[:n-1]
	} else {
		return
	}
	if program == "mv" {
		s.remove(sources...)
	}
	if info, err := os.Stat(s.abs(target)); (err != nil || !info.IsDir()) && !strings.HasSuffix(target, "/") {
		s.write(target)
		return
	}
	for _, source := range sources {
		s.write(target + "/" + filepath.Base(source))
	}
}

// find treats what it finds as some file under each starting point.
func (s scope) find(args arguments) {
	end := slices.IndexFunc(args, isOption)
	if end < 0 {
		return
	}
	for _, start := range args[:end] {
		if !s.step() {
			return
		}
		found := start + "/*"
		if slices.Contains(args, "-delete") {
			s.remove(found)
		}
		if i := slices.Index(args, "-exec"); i >= 0 {
			command := slices.Clone(args[i+1:])
			if j := slices.IndexFunc(command, func(arg string) bool { return arg == ";" || arg == "+" }); j >= 0 {
				command = command[:j]
			}
			for j := range command {
				command[j] = strings.ReplaceAll(command[j], "{}", found)
			}
			s.subshell().run(command)
		}
	}
}

// existing returns the files that the patterns match.
func (s scope) existing(patterns []string) (files []string) {
	for _, pattern := range patterns {
		path := s.abs(pattern)
		if _, err := os.Lstat(path); err == nil {
			files = append(files, path)
		} else if matches, _ := filepath.Glob(path); len(matches) > 0 {
			files = append(files, matches[0], matches[len(matches)-1])
		}
	}
	return files
}

// arguments are what follows a program's name.
type arguments []string

func isOption(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// operands also returns the values of options, where they are words of their own.
func (a arguments) operands() []string { return slices.DeleteFunc(slices.Clone(a), isOption) }

// without leaves out some options, each with the word after it.
func (a arguments) without(options ...string) (rest arguments) {
	for i := 0; i < len(a); i++ {
		if slices.Contains(options, a[i]) {
			i++
		} else {
			rest = append(rest, a[i])
		}
	}
	return rest
}

// values returns what is given for an option, as "-o x", "--output x" or "--output=x".
func (a arguments) values(short, long string) (values []string) {
	for i, arg := range a {
		if value, ok := strings.CutPrefix(arg, long+"="); ok {
			values = append(values, value)
		} else if isOption(arg) && (arg == short || arg == long) && i+1 < len(a) {
			values = append(values, a[i+1])
		}
	}
	return values
}
