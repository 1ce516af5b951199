package host

import (
	"iter"
	"os"
	"slices"
)

// An Identity is the agent that started a process. The zero Identity stands for a person.
type Identity struct {
	Name    string // of its actor
	Host    string // as in Profile.ID
	Session string
}

// Marks are the variables that a host sets for the commands which its agent runs.
type Marks struct {
	Name string // of the agent's actor
	Host string // as in Profile.ID

	Flags    []string // any of them shows that the agent runs the command
	Sessions []string // the first of them that is set holds the session's id
}

// Variables returns the names of all of the marks.
func (m Marks) Variables() []string { return slices.Concat(m.Flags, m.Sessions) }

// Identity returns the agent, with the session that this process's environment names.
func (m Marks) Identity() Identity {
	identity := Identity{Name: m.Name, Host: m.Host}
	if i := slices.IndexFunc(m.Sessions, isSet); i >= 0 {
		identity.Session = os.Getenv(m.Sessions[i])
	}
	return identity
}

func isSet(variable string) bool { return os.Getenv(variable) != "" }

// Identify returns the agent that started this process. One agent that runs inside another leaves the marks of
// both, and the inner one acts. If the processes above this one do not show which that is, the last one counts.
func Identify(known []Marks) Identity { return identify(known, ancestors) }

func identify(known []Marks, environments iter.Seq[[]string]) Identity {
	present := slices.DeleteFunc(slices.Clone(known), func(m Marks) bool { return !slices.ContainsFunc(m.Flags, isSet) })
	switch len(present) {
	case 0:
		return Identity{}
	case 1:
		return present[0].Identity()
	}
	// The nearest process that was started without an agent's marks, as they are now, is the one that set them.
	for environment := range environments {
		setHere := func(variable string) bool {
			return isSet(variable) && Login(environment).Get(variable) != os.Getenv(variable)
		}
		for _, m := range slices.Backward(present) {
			if slices.ContainsFunc(m.Variables(), setHere) {
				return m.Identity()
			}
		}
	}
	return present[len(present)-1].Identity()
}

// ancestors yields the environment of each process above this one, nearest first, as far as they can be read.
func ancestors(yield func(environment []string) bool) {
	for pid := os.Getppid(); pid > 0; pid = ParentOf(pid) {
		if _, environment := StartOfProcess(pid); len(environment) == 0 || !yield(environment) {
			return
		}
	}
}
