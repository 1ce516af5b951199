package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"daybook/internal/capture/spool"
	"daybook/internal/host"
	"daybook/internal/host/guard"
	"daybook/internal/lib/clock"
	"daybook/internal/notice"
	"daybook/internal/project"
)

// A hook answers one event of a host.
type hook struct {
	dialect   host.Dialect
	event     string                                                                  // the name that the command line gives it, if any
	borrowers []host.Dialect                                                          // of the hosts that may be calling in dialect's place
	call      func(context.Context, project.Project, *host.Event) (host.Reply, error) // asks the project's service
	exit      func()                                                                  // ends the process at the deadline
}

func (h *hook) run(stdin io.Reader, stdout io.Writer) error {
	d := startDeadline(h.exit)
	defer d.stop()
	e, payload, err := h.decode(stdin)
	if err != nil {
		return fmt.Errorf("the input should be a hook's JSON object of at most 16 MiB: %w", err)
	}
	d.setFor(&e)
	h.dialect.Environment(&e)
	if e.Kind == "" {
		return nil
	}
	p, enabled := enabledProject(cmp.Or(e.Launch, e.Cwd))
	if !enabled {
		return nil
	}
	e.Launch, e.At = p.Launch, clock.Now().UnixMilli()

	if verdict := guard.Decide(p, h.dialect.Profile(), &e); verdict.Decision != "" {
		err := h.dialect.Encode(stdout, payload, &e, verdict)
		h.relay(d, p, &e) // only for the record, so the verdict holds without a service
		return err
	}
	if guard.Changes(&e) || e.Kind == host.Permission { // any other file or permission is no business of the service
		return nil
	}
	h.spoolTrigger(p, &e)
	reply := h.relay(d, p, &e)
	if reply.ExtendDeadline > 0 {
		d.extend(reply.ExtendDeadline)
		e.Extended = true
		reply = h.relay(d, p, &e)
	}
	return h.dialect.Encode(stdout, payload, &e, reply)
}

// decode reads the event. If a borrower has sent it, the hook goes on in that host's dialect.
func (h *hook) decode(stdin io.Reader) (host.Event, []byte, error) {
	e, payload, err := h.dialect.Decode(stdin, h.event)
	for _, other := range h.borrowers {
		if b, ok := other.(host.Borrower); ok && err == nil && b.Sent(payload) {
			h.dialect = other
			e, payload, err = other.Decode(bytes.NewReader(payload), h.event)
			e.Borrowed = true
			break
		}
	}
	e.Host = h.dialect.Profile().ID
	return e, payload, err
}

func enabledProject(dir string) (project.Project, bool) {
	p, err := project.Find(dir)
	return p, err == nil && p.Enabled()
}

// runsLost is the condition of the notice that agents' runs can be neither sent nor spooled.
const runsLost = "agent-spool"

// unreachable is the condition of the notice that a session gets no answer from the service.
func unreachable(e *host.Event) string { return "unreachable:" + e.Session }

// relay returns the service's reply. Without one, it keeps what must not be lost and tells the user.
func (h *hook) relay(d *deadline, p project.Project, e *host.Event) host.Reply {
	for _, text := range []*string{&e.Prompt, &e.LastMessage, &e.Tool.Error, &e.Tool.Command, &e.Tool.Task} {
		*text = shorten(*text)
	}
	ctx, cancel := d.context()
	defer cancel()
	until, _ := ctx.Deadline()
	e.Deadline = until.UnixMilli()
	reply, err := h.call(ctx, p, e)
	notices := notice.NewBoard(p.JournalDir, nil)
	if err == nil {
		notices.Clear(unreachable(e))
		if e.StartsOrEndsRun() {
			notices.Clear(runsLost)
		}
		return reply
	}
	if e.StartsOrEndsRun() && mayWrite(p) {
		if err := spool.PutMissed(p.JournalDir, e); err == nil {
			notices.Clear(runsLost)
		} else if !e.CanNotifyUser() {
			notices.Raise(runsLost, "Agents are not being tracked: "+err.Error())
		}
	}
	return failure(p, e, err)
}

// shorten keeps the two ends of a long text, which is where a person writes around what they pasted.
func shorten(text string) string {
	const half = 100 << 10 // so that all of them fit in one request
	if len(text) <= 2*half {
		return text
	}
	return text[:half] + "\n" + text[len(text)-half:]
}

// failure tells a session once, until the service answers it again. Where it cannot even note that, it
// speaks only at the start.
func failure(p project.Project, e *host.Event, cause error) host.Reply {
	if !e.CanNotifyUser() {
		return host.Reply{}
	}
	tell := e.Kind == host.SessionStart
	if mayWrite(p) {
		if first, err := notice.NewBoard(p.JournalDir, nil).First(unreachable(e)); err == nil {
			tell = first
		}
	}
	if !tell {
		return host.Reply{}
	}
	return host.Reply{Message: "daybook: memories are not being recalled: " + cause.Error()}
}
