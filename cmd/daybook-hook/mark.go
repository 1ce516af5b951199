package main

import (
	"os"

	"daybook/internal/api/hookapi"
	"daybook/internal/capture/spool"
	"daybook/internal/notice"
	"daybook/internal/project"
)

// mark hands over the session's login and, where the conversation pauses, spools that first, so that
// it is captured even if no service answers in time.
func mark(p project.Project, r *hookapi.Request) {
	in := &r.Input
	r.Unattended = os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0"
	if in.Speaks() || in.Pauses() {
		r.Login = spool.LoginOf(os.Environ())
	}
	if !in.Pauses() || in.Transcript == "" || in.Session == "" {
		return
	}
	m := spool.Mark{
		Event: in.Event, Session: in.Session, Transcript: in.Transcript, Launch: p.Launch,
		Time: spool.TimeOf(r), Unattended: r.Unattended,
	}
	m.Login, m.Gateway = spool.Login(r.Login).Mark()
	if err := spool.Put(p.JournalDir, m); err != nil {
		notice.NewBoard(p.JournalDir, nil).Raise("capture-spool", "Conversations are not being captured: "+err.Error()) // nobody else is left to tell
	}
}
