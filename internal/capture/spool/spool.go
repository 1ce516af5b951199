// Package spool is how a hook says "look at this transcript" so that it outlives any process. A mark
// holds ids, paths and times only. The session's login travels beside it, in memory alone.
package spool

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/internal/api/hookapi"
	"daybook/internal/lib/durable"
)

// A Mark is one Stop, compaction or end of a session.
type Mark struct {
	Event      string `json:"event"`
	Session    string `json:"session"`
	Transcript string `json:"transcript"`
	Launch     string `json:"launch"`
	Time       int64  `json:"time"` // TimeOf the hook's request
	Unattended bool   `json:"unattended,omitempty"`
	Login      uint32 `json:"login,omitempty"`
	Gateway    bool   `json:"gateway,omitempty"`
	Read       bool   `json:"read,omitempty"` // the transcript has been read for it

	file string
}

// TimeOf returns the Time of a request's mark, in Unix nanoseconds. The service pairs the two by it.
func TimeOf(r *hookapi.Request) int64 { return time.UnixMilli(r.At).UnixNano() }

func dir(journalDir string) string { return filepath.Join(journalDir, "spool") }

// Put leaves a mark for the service.
func Put(journalDir string, m Mark) error { return put(dir(journalDir), m.Time, m) }

// List returns the marks, oldest first.
func List(journalDir string) (marks []Mark) {
	for file, m := range list[Mark](dir(journalDir)) {
		m.file = file
		marks = append(marks, m)
	}
	return marks
}

func put[T any](dir string, at int64, v T) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	data, _ := json.Marshal(v) // plain values always encode
	return durable.ReplaceFile(filepath.Join(dir, fmt.Sprintf("%019d-%d", at, os.Getpid())), data)
}

// list returns what was put into dir, oldest first, each after the path of its file.
func list[T any](dir string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		entries, _ := os.ReadDir(dir) // there is none before the first put
		for _, entry := range entries {
			var v T
			file := filepath.Join(dir, entry.Name())
			data, err := os.ReadFile(file)
			switch {
			case err != nil, durable.IsTemp(entry.Name()):
			case json.Unmarshal(data, &v) != nil: // cut short by a power cut
				_ = os.Remove(file)
			case !yield(file, v):
				return
			}
		}
	}
}

// Remove takes a listed mark off the spool. One that stays is only looked at again.
func (m Mark) Remove() { _ = os.Remove(m.file) }

// Linger turns a listed mark into a plain Stop of the same time, which has been read and asks for no
// call of its own.
func (m Mark) Linger() {
	if !m.Read {
		m.Event, m.Read = hookapi.Stop, true
		data, _ := json.Marshal(m)                 // plain values always encode
		_ = durable.WriteFile(m.file, data, 0o600) // else it is only looked at again
	}
}

// A Login is the variables, as NAME=value, with which a session's client is found and reaches its model.
type Login []string

const baseURL = "ANTHROPIC_BASE_URL="

var (
	routes      = []string{baseURL, "CLAUDE_CODE_USE_", "CLAUDE_CONFIG_DIR="}
	credentials = []string{"ANTHROPIC_", "CLAUDE_CODE_OAUTH_", "CLAUDE_CODE_CLIENT_"}
	others      = []string{
		"PATH=", "USER=", "LOGNAME=", "AWS_", "GOOGLE_", "GCLOUD_", "CLOUD_ML_", "VERTEX_", "AZURE_",
		"CLAUDE_CODE_SKIP_", "CLAUDE_CODE_DISABLE_", "DISABLE_", "NODE_EXTRA_CA_CERTS=", "SSL_CERT_",
		"HTTP_PROXY=", "HTTPS_PROXY=", "NO_PROXY=", "http_proxy=", "https_proxy=", "no_proxy=",
	}
)

// LoginOf picks the login out of an environment.
func LoginOf(environ []string) Login { return Login(environ).only(routes, credentials, others) }

func (l Login) only(prefixes ...[]string) Login {
	all := slices.Concat(prefixes...)
	return slices.DeleteFunc(slices.Clone(l), func(variable string) bool {
		return !slices.ContainsFunc(all, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

// Mark returns a number that logins of one kind and destination share, and whether that is anywhere but
// the client's usual account. It is stored, so of a credential only the name goes into it, and of a
// URL only the host.
func (l Login) Mark() (mark uint32, gateway bool) {
	var parts []string
	for _, variable := range l.only(credentials) {
		name, _, _ := strings.Cut(variable, "=")
		parts = append(parts, name)
	}
	for _, variable := range l.only(routes) {
		if endpoint, ok := strings.CutPrefix(variable, baseURL); !ok {
			parts = append(parts, variable)
		} else if u, err := url.Parse(endpoint); err == nil {
			parts = append(parts, u.Host)
		}
	}
	if len(parts) == 0 {
		return 0, false
	}
	slices.Sort(parts)
	h := fnv.New32a()
	h.Write([]byte(strings.Join(parts, "\x00")))
	return h.Sum32(), len(l.only(routes)) > 0
}

// Secrets returns the values that must not be stored or shown to a model.
func (l Login) Secrets() (values []string) {
	const shortest = 8
	for _, variable := range l {
		name, value, _ := strings.Cut(variable, "=")
		secret := func(word string) bool { return strings.Contains(name, word) }
		if len(value) >= shortest && slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "HEADERS"}, secret) {
			values = append(values, value)
		}
	}
	return values
}
