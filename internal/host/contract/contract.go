// Package contract says what an adapter provides, so that one service can serve all hosts at once and name none.
package contract

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/internal/api/rpc"
	"daybook/internal/host"
	"daybook/internal/host/setup"
	"daybook/internal/model"
	"daybook/internal/project"
	"daybook/internal/transcript"
)

// An Adapter holds all that daybook knows of one host.
type Adapter interface {
	host.Dialect
	Transcripts
	Drafter
	Installer
}

// Transcripts are the files in which a host records its sessions.
type Transcripts interface {
	transcript.Format
	// Locate returns where the transcript that was at path is now.
	Locate(path string) string
	// List returns the transcripts of a project's sessions, newest first.
	List(ctx context.Context, p project.Project) []string
	// Recognise reports whether the host wrote a file, and returns the id that its hooks give that session.
	Recognise(path string) (session string, ok bool)
	// ReadSubagent returns what the host's files say so far of the subagent in which e happened.
	ReadSubagent(e *host.Event) host.SubagentWork
}

// A Drafter reaches a model through the host's own client. An empty login stands for the client's stored one.
type Drafter interface {
	// LoginAt returns the login of this process, which a person runs for a folder.
	LoginAt(launch string) host.Login
	// Check finds out, if it still can, whether a part of a login that is not checked is hidden.
	Check(login host.Login) host.Login
	// Distinct reports whether a login's fingerprint tells it from those of other accounts.
	Distinct(login host.Login) bool
	// CanAsk reports whether the client can be found with a login.
	CanAsk(login host.Login) bool
	// Ask has the client put one question to a model, without hooks, and without tools as far as the host allows.
	// The question's model is a size, which the adapter maps to one of its vendor's models.
	Ask(ctx context.Context, login host.Login, q model.Question) (model.Answer, error)
	// CheckClient says why the client on this process's PATH cannot draft. It calls no model.
	CheckClient(ctx context.Context) error
}

// An Installer makes a host run daybook's hooks and MCP server. Each step is safe to repeat.
type Installer interface {
	Install(ctx context.Context, b setup.Build) (setup.Report, error)
	// Uninstall leaves no hook behind. It is called whether or not the host is on the machine.
	Uninstall(ctx context.Context) (setup.Report, error)
	// Installed reports whether the files of an installation are there. It runs no program.
	Installed() bool
	// Inspect changes nothing, and returns what keeps the installation from working for b.
	Inspect(ctx context.Context, b setup.Build) ([]setup.Advice, error)
	// Refresh brings an installation up to b. dir is the folder from which the host loaded daybook, or "" for the
	// one that Install writes.
	Refresh(dir string, b setup.Build) error
}

// An Instructor is an Adapter that knows which files its host gives the model by itself. Daybook does not repeat them.
type Instructor interface {
	// Instructions returns those files, for a session that starts in p.Launch.
	Instructions(p project.Project, login host.Login) []host.Instruction
}

// A Rememberer is an Adapter whose host has a memory of its own, which can be imported.
type Rememberer interface {
	// AutoMemory returns the folder of that memory for a project, whether or not it exists.
	AutoMemory(p project.Project) string
}

// A Packager is an Installer whose host can also load daybook from any folder.
type Packager interface {
	// Package writes that folder, and registers nothing.
	Package(dir string, b setup.Build) (setup.Report, error)
}

// A Legacy adapter also answers the hooks of earlier releases.
type Legacy interface {
	// LegacyRelay returns the operation that those hooks call in place of host.Relay.
	LegacyRelay(handle host.Handler) (name string, serve rpc.Handler)
}

// A Set has one adapter for each host.
type Set []Adapter

// For returns the adapter of the host with an ID. It never lets one host stand in for another, so for an ID that
// it lacks it returns an Unknown.
func (s Set) For(id string) Adapter {
	for _, a := range s {
		if a.Profile().ID == id {
			return a
		}
	}
	return Unknown{ID: id}
}

// Recognise returns the adapter of the host that wrote a transcript, and the session's id. A file that no host
// recognises counts as the first one's, and its name as the id.
func (s Set) Recognise(path string) (writer Adapter, session string) {
	for _, a := range s {
		if session, ok := a.Recognise(path); ok {
			return a, session
		}
	}
	return s[0], strings.TrimSuffix(filepath.Base(path), ".jsonl")
}

// Instructions returns the files that the host with an ID gives the model by itself, as far as they are known.
func (s Set) Instructions(id string, p project.Project, login host.Login) []host.Instruction {
	if instructor, ok := s.For(id).(Instructor); ok {
		return instructor.Instructions(p, login)
	}
	return nil
}

// AutoMemory returns the folder of the first host's own memory that daybook can import, or "".
func (s Set) AutoMemory(p project.Project) string {
	for _, a := range s {
		if r, ok := a.(Rememberer); ok {
			return r.AutoMemory(p)
		}
	}
	return ""
}

// Logins returns this process's login with each host.
func (s Set) Logins(launch string) (logins []host.Login) {
	for _, a := range s {
		logins = append(logins, a.LoginAt(launch).Of(a.Profile().ID))
	}
	return logins
}

// List returns the transcripts of a project's sessions in all hosts, newest first.
func (s Set) List(ctx context.Context, p project.Project) (paths []string) {
	changed := map[string]time.Time{}
	for _, a := range s {
		for _, path := range a.List(ctx, p) {
			if info, err := os.Stat(path); err == nil {
				paths, changed[path] = append(paths, path), info.ModTime()
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return changed[b].Compare(changed[a]) })
	return paths
}

// Present returns the adapters of the hosts that are on this process's PATH, or have daybook installed.
func (s Set) Present() Set {
	return slices.DeleteFunc(slices.Clone(s), func(a Adapter) bool { return !a.CanAsk(nil) && !a.Installed() })
}
