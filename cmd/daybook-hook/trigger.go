package main

import (
	"os"
	"time"

	"daybook/internal/capture/spool"
	"daybook/internal/host"
	"daybook/internal/notice"
	"daybook/internal/project"
)

// spoolTrigger adds the session's login to the request. If the event triggers capture, it also writes that
// to the spool, so that the conversation is captured even if no service answers in time.
func spoolTrigger(p project.Project, e *host.Event) {
	if e.CanNotifyUser() || e.TriggersCapture() {
		e.Login = spool.LoginOf(os.Environ())
	}
	if !e.TriggersCapture() || e.Transcript == "" || e.Session == "" {
		return
	}
	t := spool.Trigger{
		Kind: spool.Kind(e.Kind), Session: e.Session, Transcript: e.Transcript, Launch: p.Launch,
		Time: time.UnixMilli(e.At).UnixNano(), Unattended: e.Unattended,
	}
	t.Fingerprint, t.Gateway = spool.Login(e.Login).Fingerprint()
	id, err := spool.Put(p.JournalDir, t)
	e.Trigger = id
	const condition = "capture-spool"
	notices := notice.NewBoard(p.JournalDir, nil)
	if err == nil {
		notices.Clear(condition)
	} else {
		notices.Raise(condition, "Conversations are not being captured: "+err.Error()) // nobody else is left to tell
	}
}
