package api

import (
	"fmt"
	"os"
	"os/user"

	"daybook/events"
	"daybook/internal/host"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
)

// OnlyPerson is the refusal of something that an agent may not do on the user's behalf.
func OnlyPerson(what string) error {
	return fmt.Errorf("only a person may %s; run this in a terminal of your own", what)
}

// NewCaller describes this process, for one request. If an agent started it, what it does is that agent's.
func NewCaller(p project.Project, agent host.Identity) Caller {
	c := Caller{Worktree: p.Worktree, Origin: OriginOf(p)}
	if agent.Name != "" {
		c.Actor = Agent(agent)
	} else {
		c.Actor = events.Actor{Kind: events.ActorUser, Name: label(userName(p))}
	}
	return c.Again()
}

// Agent returns the actor for an agent, as another program reported it.
func Agent(agent host.Identity) events.Actor {
	return events.Actor{Kind: events.ActorAgent, Name: label(agent.Name), Session: label(agent.Session), Client: label(agent.Host)}
}

// OriginOf returns the branch, commit and folder in which p was found.
func OriginOf(p project.Project) events.Origin {
	branch, commit := p.Head()
	return events.Origin{Branch: label(branch), Commit: label(commit), Folder: p.Folder()}
}

func label(s string) string { return plain.Clip(plain.Line(s), 200) }

// userName returns the name that git would put on a commit, else the login name.
func userName(p project.Project) string {
	if name := p.AuthorName(); name != "" {
		return name
	}
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return os.Getenv("USER")
}
