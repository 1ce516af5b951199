package ui_test

import (
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/testing/sandbox"
)

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Use PostgreSQL")
	v := startViewer(t, s)
	const retire = `{"type": "memory.retired", "id": "use-postgresql"}`

	for name, spoil := range map[string]func(*http.Request){
		"no token":            func(r *http.Request) { r.URL.Path = "/call/move" },
		"an empty token":      func(r *http.Request) { r.URL.Path = "//call/move" },
		"part of the token":   func(r *http.Request) { r.URL.Path = "/" + v.token()[:10] + "/call/move" },
		"more than the token": func(r *http.Request) { r.URL.Path = "/" + v.token() + "A/call/move" },
		"a foreign host":      func(r *http.Request) { r.Host = "example.com:" + v.url.Port() },
		"another port":        func(r *http.Request) { r.Host = "127.0.0.1:1" },
		"a foreign origin":    func(r *http.Request) { r.Header.Set("Origin", "https://example.com") },
		"another local site":  func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") },
		"an opaque origin":    func(r *http.Request) { r.Header.Set("Origin", "null") },
		"no origin":           func(r *http.Request) { r.Header.Del("Origin") },
	} {
		r := v.request("move", retire)
		spoil(r)
		reply := v.send(r)
		assert.Equal(t, http.StatusForbidden, reply.status, name)
		assert.NotContains(t, reply.body, v.token(), name)
	}
	for _, path := range []string{"/", "/main.js", "/index.html"} {
		assert.Equal(t, http.StatusForbidden, v.get(path).status, path)
	}
	assert.NotEqual(t, http.StatusOK, v.get(v.url.Path+"call/move").status, "a link changes nothing")
	assert.Equal(t, 1, sandbox.JSON[api.Shown](s, "show", "use-postgresql").Revision)

	assert.Equal(t, "retired", call[api.Written](v, "move", retire).Status, "the same request, unspoilt")
}

func TestTheTokenStaysInTheAddress(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	v, other := startViewer(t, s), startViewer(t, s)
	assert.Equal(t, "127.0.0.1", v.url.Hostname())
	assert.Equal(t, http.StatusForbidden, v.get(other.url.Path).status, "each run has its own token")
	assert.Equal(t, v.url.String(), v.get("/"+v.token()).header.Get("Location"))

	page := v.get(v.url.Path)
	assert.Contains(t, page.body, "<title>Daybook</title>")
	for _, reply := range []response{page, v.get("/"), v.send(v.request("about", "{}"))} {
		assert.Equal(t, "no-referrer", reply.header.Get("Referrer-Policy"))
		assert.Equal(t, "no-store", reply.header.Get("Cache-Control"))
		assert.Empty(t, reply.header.Get("Set-Cookie"))
		assert.Contains(t, reply.header.Get("Content-Security-Policy"), "default-src 'none'")
		assert.NotContains(t, reply.header.Get("Content-Security-Policy"), "unsafe")
	}

	v.stop()
	other.stop()
	s.Run("daybook", "stop")
	_, err := net.Dial("tcp", v.url.Host)
	require.Error(t, err, "it listens only while the command runs")
	assert.NotContains(t, v.stderr.String(), v.token())
	require.NoError(t, filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			assert.NotContains(t, s.Read(path), v.token(), path)
		}
		return err
	}))
}

// The content security policy would stop each of these in a browser, but only on the page that has it.
func TestThePageMakesNoMarkupFromTextAndLoadsNothingElse(t *testing.T) {
	t.Parallel()
	banned := regexp.MustCompile(`(inner|outer|Adjacent)HTML|document\.write|\beval\(|\bstyle[=:]|\.style\b|<style|@import|https?://`)
	page := os.DirFS("page")
	require.NoError(t, fs.WalkDir(page, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(page, path)
		code := strings.NewReplacer("http://www.w3.org/2000/svg", "", "font-style:", "", "list-style:", "", `style: "`, "").Replace(string(text))
		assert.Empty(t, banned.FindString(code), path)
		return err
	}))
}
