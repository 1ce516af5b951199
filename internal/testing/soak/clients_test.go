//go:build unix

package soak

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"

	"daybook/internal/api"
)

// work is one client: it saves memories of its own, and reads and changes the shared ones.
func (s *soak) work(ctx context.Context, client int, random *rand.Rand) {
	seen := map[string]int{} // the last revision of each shared memory that this client knows of
	for n := 0; ctx.Err() == nil && !s.t.Failed(); n++ {
		title := fmt.Sprintf("Fact %d of client %d", n, client)
		in := request{id: s.shared[random.IntN(len(s.shared))]}
		switch random.IntN(8) {
		case 0, 1:
			s.save(title)
			s.note(func() { s.saved = append(s.saved, title) })
			continue
		case 2:
			in.command, in.title = "update", title
		case 3:
			in.command, in.title, in.ifRevision = "update", title, max(seen[in.id], 1)
		case 4:
			in.command = "retire"
		case 5:
			in.command = "restore"
		default:
			in.command = "show"
		}
		seen[in.id] = max(seen[in.id], s.perform(client, in).revision)
	}
}

func (s *soak) save(title string) {
	var w api.Written
	r := s.Try("", "daybook", "--json", "save", "-c", "decision", title)
	if assert.NoError(s.t, json.Unmarshal([]byte(r.Stdout), &w), r.Stderr) {
		assert.Contains(s.t, []string{"created", api.StatusPending}, w.Status, title)
	}
	s.writes.Add(1)
}

// perform runs a command, and adds it to the history.
func (s *soak) perform(client int, in request) (out response) {
	args := []string{"--json", in.command, in.id}
	if in.ifRevision != 0 {
		args = append(args, "--if-revision", strconv.Itoa(in.ifRevision))
	}
	called := time.Since(s.start)
	r := s.Try(fmt.Sprintf(`{"title": %q}`, in.title), "daybook", args...)
	returned := time.Since(s.start)

	switch {
	case strings.Contains(r.Stderr, "revision conflict"):
		out.outcome = "conflict"
	case in.command == "show":
		var shown api.Shown
		if assert.NoError(s.t, json.Unmarshal([]byte(r.Stdout), &shown), r.Stderr) {
			out.memory = memory{shown.Revision, shown.Record.Title, shown.Record.Status}
		}
	default:
		var w api.Written
		assert.NoError(s.t, json.Unmarshal([]byte(r.Stdout), &w), r.Stderr)
		out.outcome, out.revision = w.Status, w.Revision
		s.writes.Add(1)
	}
	s.note(func() {
		s.history = append(s.history, porcupine.Operation{
			ClientId: client, Input: in, Output: out, Call: int64(called), Return: int64(returned),
		})
	})
	return out
}

// chores are the commands that rebuild something, in the order in which they are run.
var chores = []string{"erase", "repair", "replay"}

// chore prepares one of them, and returns its arguments.
func (s *soak) chore(name string, random *rand.Rand) []string {
	switch name {
	case "erase":
		word := fmt.Sprintf("doomed%x", random.Uint64())
		s.erased = append(s.erased, word)
		s.save(word)
		s.must("wait")
		return []string{"erase", word, "--yes"}
	case "repair":
		// A failure here only means that the file is being replaced, which repairs it as well.
		if f, err := os.OpenFile(s.backup, os.O_WRONLY, 0); err == nil {
			_, _ = f.WriteAt([]byte("damage"), 100+random.Int64N(1000))
			f.Close()
		}
		return []string{"verify", "--repair"}
	}
	return []string{"replay"}
}

func (s *soak) must(args ...string) {
	r := s.Try("", "daybook", args...)
	assert.Zero(s.t, r.Code, "%q: %s%s", args, r.Stdout, r.Stderr)
}
