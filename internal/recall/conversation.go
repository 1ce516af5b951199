package recall

import (
	"context"
	"slices"
	"strings"
	"sync"

	"daybook/internal/lib/panics"
	"daybook/internal/recall/rank"
	"daybook/internal/transcript"
)

const (
	// The topic of a conversation is the start of the last prompt and the end of the reply to it, which is
	// where an assistant says what it would do next.
	promptWords, replyWords = 40, 100
	scannedBytes            = 8 << 10 // of each, to find those words

	// A prompt of more words says enough by itself that its topic is not worth waiting for.
	followUpWords = 12

	maxConversations = 50
)

// A turn is the latest prompt of a session and, once the assistant has answered it, what the two are about.
type turn struct {
	session string
	prompt  string        // its start, without private parts
	read    chan struct{} // nil until the turn has ended, and closed once topic is set
	topic   *rank.Reading
}

// conversations holds the latest turn of the latest sessions, in memory alone.
type conversations struct {
	mu      sync.Mutex
	turns   []*turn // the newest is last
	readers sync.WaitGroup
}

// get returns a session's latest turn, or an empty one.
func (c *conversations) get(session string) *turn {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.turns, func(t *turn) bool { return t.session == session }); i >= 0 {
		return c.turns[i]
	}
	return &turn{}
}

func (c *conversations) put(t *turn) {
	if t.session == "" {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.turns = append(slices.DeleteFunc(c.turns, func(old *turn) bool { return old.session == t.session }), t)
	c.turns = slices.Delete(c.turns, 0, max(0, len(c.turns)-maxConversations))
}

func (c *conversations) beginTurn(r *Request) {
	t := &turn{session: r.Session}
	if r.Kind != Notification {
		t.prompt = startOf(r.Text)
	}
	c.put(t)
}

// EndTurn tells of the reply with which the assistant has ended a turn. The conversation is read now, in
// the background, so that the next prompt does not wait for that.
func (r *Recaller) EndTurn(session, reply string) {
	cfg := r.config()
	if session == "" || reply == "" || !isOn(cfg, cfg.Retrieval.Prompts) {
		return
	}
	t := &turn{session: session, prompt: r.conversations.get(session).prompt, read: make(chan struct{})}
	r.conversations.put(t)
	r.conversations.readers.Go(func() {
		defer close(t.read)
		ctx, cancel := context.WithTimeout(context.Background(), longestRead)
		defer cancel()
		_ = panics.Catch(r.log, "conversation", func() error { // at worst the next prompt is read by itself
			t.topic = r.retriever.Read(ctx, t.prompt+"\n"+endOf(reply), Filter(cfg))
			return nil
		})
	})
}

// topic returns what the conversation was about before a prompt, or nil.
func (r *Recaller) topic(ctx context.Context, o occasion) *rank.Reading {
	t := r.conversations.get(o.Session)
	if t.read != nil {
		select {
		case <-t.read:
			return t.topic
		case <-ctx.Done():
			return nil
		}
	}
	// This service did not see the last turn end: it has restarted since, or the person interrupted the turn.
	if len(strings.Fields(startOf(o.Text))) > followUpWords || o.Messages == nil {
		return nil
	}
	const enough = 50                      // messages, to get back to the last prompt
	messages, _ := o.Messages(ctx, enough) // a first prompt has no transcript
	text := lastTurn(messages, o.Text)
	if text == "" {
		return nil
	}
	return r.retriever.Read(ctx, text, Filter(o.cfg))
}

// lastTurn returns the topic of the turn before the current prompt, which a transcript may have already.
func lastTurn(messages []transcript.Entry, current string) string {
	var reply string
	for _, m := range slices.Backward(messages) {
		switch {
		case m.Kind != transcript.Human && reply == "":
			reply = endOf(m.Text)
		case m.Kind == transcript.Human && (reply != "" || startOf(m.Text) != startOf(current)):
			return startOf(m.Text) + "\n" + reply
		}
	}
	return reply
}

func startOf(prompt string) string {
	words := strings.Fields(transcript.Public(prompt[:min(len(prompt), scannedBytes)]))
	return strings.Clone(strings.Join(words[:min(len(words), promptWords)], " "))
}

func endOf(reply string) string {
	reply = transcript.Public(reply)
	words := strings.Fields(reply[max(0, len(reply)-scannedBytes):])
	return strings.Join(words[max(0, len(words)-replyWords):], " ")
}
