package recur

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"daybook/internal/lib/clock"
	"daybook/internal/lib/durable"
	"daybook/internal/transcript"
)

// maxSessions is how many sessions are compared. Those that were noted last stay.
const maxSessions = 100

// A store keeps a file for each session. It is a cache: without it, counting starts again.
type store struct {
	dir      string
	format   func(host string) transcript.Format
	loaded   bool
	sessions []*session // the one that was noted last comes last
}

// A session is what its file holds, and what stands at those places in its transcript.
type session struct {
	ID         string  `json:"id"`
	Host       string  `json:"host,omitempty"`
	Transcript string  `json:"transcript"`
	Offsets    []int64 `json:"offsets"` // of lines
	Noted      int64   `json:"noted"`   // in Unix nanoseconds

	sightings []sighting
	unsaved   bool
}

// path names a session's file by a hash, since a host may put anything in an id.
func (s *store) path(id string) string {
	sum := sha256.Sum256([]byte(id))
	return filepath.Join(s.dir, fmt.Sprintf("%x", sum[:16]))
}

// load reads the files once, and reports whether it has. It removes those that are damaged or too old, or
// whose transcript is gone.
func (s *store) load(ctx context.Context) bool {
	if s.loaded {
		return true
	}
	var found []*session
	entries, _ := os.ReadDir(s.dir) // there is none before the first save
	for _, entry := range entries {
		path := filepath.Join(s.dir, entry.Name())
		kept := durable.ReadCache[session](path)
		if _, err := transcript.Size(kept.Transcript); err != nil || path != s.path(kept.ID) {
			_ = os.Remove(path)
			continue
		}
		found = append(found, &kept)
	}
	slices.SortFunc(found, func(a, b *session) int { return cmp.Compare(a.Noted, b.Noted) })
	for _, old := range found[:max(0, len(found)-maxSessions)] {
		_ = os.Remove(s.path(old.ID))
	}
	found = latest(found, maxSessions)
	for _, kept := range found {
		kept.read(ctx, s.format(kept.Host))
	}
	if ctx.Err() == nil {
		s.sessions, s.loaded = found, true
	}
	return s.loaded
}

// read finds the sightings at the session's offsets. A line that cannot be read has none.
func (s *session) read(ctx context.Context, format transcript.Format) {
	for _, offset := range s.Offsets {
		_, _ = transcript.Read(ctx, format, s.Transcript, offset, transcript.End, func(e transcript.Entry) bool {
			if seen, ok := sight(e); ok && e.Offset == offset {
				s.sightings = append(s.sightings, seen)
			}
			return e.Offset == offset
		})
	}
}

func (s *store) add(host, id, path string, sightings []sighting) {
	noted := &session{ID: id, Host: host}
	if i := slices.IndexFunc(s.sessions, func(other *session) bool { return other.ID == id }); i >= 0 {
		noted = s.sessions[i]
		s.sessions = slices.Delete(s.sessions, i, i+1)
	}
	s.sessions = latest(append(s.sessions, noted), maxSessions)

	known := len(noted.sightings)
	for _, seen := range sightings {
		if !slices.ContainsFunc(noted.sightings[:known], func(old sighting) bool { return old.offset == seen.offset }) {
			noted.sightings = append(noted.sightings, seen)
		}
	}
	noted.unsaved = noted.unsaved || len(noted.sightings) > known || noted.Transcript != path
	noted.Transcript, noted.Noted, noted.sightings = path, clock.Now().UnixNano(), latest(noted.sightings, maxSightings)
}

func (s *store) save(id string) {
	for _, noted := range s.sessions {
		if noted.ID == id && noted.unsaved {
			noted.Offsets, noted.unsaved = nil, false
			for _, seen := range noted.sightings {
				noted.Offsets = append(noted.Offsets, seen.offset)
			}
			noted.Offsets = slices.Compact(noted.Offsets)
			durable.WriteCache(s.path(id), *noted)
		}
	}
}
