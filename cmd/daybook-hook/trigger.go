package main

import (
	"time"

	"daybook/internal/capture/spool"
	"daybook/internal/host"
	"daybook/internal/lib/owner"
	"daybook/internal/notice"
	"daybook/internal/project"
)

// mayWrite reports whether the hook may leave files in the journal directory. Root may not in another user's.
func mayWrite(p project.Project) bool { return owner.CheckRoot(p.JournalDir) == nil }

// spoolTrigger writes an event that triggers capture to the spool, so that the conversation is captured
// even if no service answers in time.
func (h *hook) spoolTrigger(p project.Project, e *host.Event) {
	if !e.TriggersCapture() || e.Transcript == "" || e.Session == "" || !mayWrite(p) {
		return
	}
	t := spool.Trigger{
		Kind: spool.Kind(e.Kind), Host: e.Host, Session: e.Session, Transcript: e.Transcript, Launch: p.Launch, Cwd: e.Cwd,
		Time: time.UnixMilli(e.At).UnixNano(), Unattended: e.Unattended, Hidden: !e.Login.Whole(),
	}
	t.Fingerprint, t.Gateway = h.dialect.Fingerprint(e.Login)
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
