package main

import (
	"os"
	"time"

	"daybook/internal/api/hookapi"
	"daybook/internal/capture/spool"
	"daybook/internal/notice"
	"daybook/internal/project"
)

// spoolTrigger adds the session's login to the request. If the event triggers capture, it also writes that
// to the spool, so that the conversation is captured even if no service answers in time.
func spoolTrigger(p project.Project, r *hookapi.Request) {
	in := &r.Input
	r.Unattended = os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0"
	if in.Speaks() || in.Pauses() {
		r.Login = spool.LoginOf(os.Environ())
	}
	if !in.Pauses() || in.Transcript == "" || in.Session == "" {
		return
	}
	t := spool.Trigger{
		Kind: spool.Kind(in.Event), Session: in.Session, Transcript: in.Transcript, Launch: p.Launch,
		Time: time.UnixMilli(r.At).UnixNano(), Unattended: r.Unattended,
	}
	t.Fingerprint, t.Gateway = spool.Login(r.Login).Fingerprint()
	id, err := spool.Put(p.JournalDir, t)
	r.Trigger = id
	if err != nil {
		notice.NewBoard(p.JournalDir, nil).Raise("capture-spool", "Conversations are not being captured: "+err.Error()) // nobody else is left to tell
	}
}
