package capture

import (
	"context"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/internal/transcript"
)

const (
	maxRecap = 16 << 10 // bytes
	// The turns of a recap are all cut to one length between these.
	longestRecapTurn, shortestRecapTurn = 2 << 10, 256
	maxCommit                           = 600
)

// A recap is a session before a stretch, in short: what the person said, and how the assistant ended each
// of its turns. It lets a summary cover the whole session, and is evidence for nothing else.
type recap struct {
	turns []turn
	work
}

// readRecap reads the session up to the job's stretch, if the job is to sum it up.
func (j *job) readRecap(ctx context.Context) (c recap, err error) {
	if !j.wants(events.CategorySessionSummary) {
		return c, nil
	}
	shortenLast := func() {
		if n := len(c.turns); n > 0 {
			c.turns[n-1].text = ends(j.redacted(c.turns[n-1].text), longestRecapTurn)
		}
	}
	_, err = transcript.Read(ctx, j.host(), j.stretch.Transcript, 0, j.stretch.From, func(e transcript.Entry) bool {
		c.track(e, j.relative)
		if !e.Spoken() {
			return true
		}
		t := turn{human: e.Kind == transcript.Human, text: ends(e.Text, maxHeld)}
		if n := len(c.turns); n > 0 && !t.human && !c.turns[n-1].human {
			c.turns[n-1] = t
		} else {
			shortenLast()
			c.turns = append(c.turns, t)
		}
		return true
	})
	shortenLast()
	j.logins.redact(&c.work)
	c.fit()
	return c, err
}

// fit shortens the turns until they have room, and then drops those in the middle.
func (c *recap) fit() {
	size := func(length int) (n int) {
		for _, t := range c.turns {
			n += min(len(t.text), length) + turnOverhead
		}
		return n
	}
	length := longestRecapTurn
	for length > shortestRecapTurn && size(length) > maxRecap {
		length -= shortestRecapTurn / 2
	}
	for size(length) > maxRecap {
		c.turns = slices.Delete(c.turns, len(c.turns)/2, len(c.turns)/2+1)
	}
	for i := range c.turns {
		c.turns[i].text = ends(c.turns[i].text, length)
	}
}

func (j *job) redacted(text string) string {
	s := secrets.String(text)
	j.logins.redact(&s)
	return string(s)
}

func (j *job) recapSection() section {
	s := section{guidance: "<earlier> is how the session began, shortened. It has been drafted from already, so use it only " +
		"for the session_summary, which covers both it and the conversation."}
	if len(j.recap.turns) > 0 {
		files := element("files-changed", strings.Join(j.recap.files, "\n"))
		s.elements = []string{group("earlier", append(turnElements(j.recap.turns), files)...)}
	}
	return s
}

func (j *job) commitSection() section {
	s := section{guidance: "Each <commit> is the message of a commit that the assistant made in this session. Only the session_summary may quote one."}
	for _, message := range j.commitsShown() {
		s.elements = append(s.elements, element("commit", message))
	}
	return s
}

// commitsShown returns the messages of the session's latest commits, if the job is to sum it up.
func (j *job) commitsShown() (messages []string) {
	if !j.wants(events.CategorySessionSummary) {
		return nil
	}
	all := slices.Concat(j.recap.commits, j.commits)
	for _, message := range all[max(0, len(all)-maxCommits):] {
		messages = append(messages, plain.Clip(message, maxCommit))
	}
	return messages
}
