package ui_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/testing/sandbox"
)

// A viewer is a running "daybook ui".
type viewer struct {
	t      testing.TB
	url    *url.URL
	cmd    *exec.Cmd
	stderr bytes.Buffer // to be read once it has stopped
}

func startViewer(t testing.TB, s *sandbox.Sandbox, env ...string) *viewer {
	t.Helper()
	v := &viewer{t: t, cmd: s.Command("daybook", "ui")}
	v.cmd.Env, v.cmd.Stderr = slices.Concat(s.Env, env), &v.stderr
	stdout, err := v.cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, v.cmd.Start())
	t.Cleanup(v.stop)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	v.url, err = url.Parse(strings.TrimSpace(line))
	require.NoError(t, err)
	return v
}

func (v *viewer) stop() {
	if v.cmd.ProcessState == nil {
		assert.NoError(v.t, v.cmd.Process.Signal(os.Interrupt))
		assert.NoError(v.t, v.cmd.Wait(), &v.stderr)
	}
}

func (v *viewer) token() string  { return strings.Trim(v.url.Path, "/") }
func (v *viewer) origin() string { return "http://" + v.url.Host }

// request prepares a call as the page would make it.
func (v *viewer) request(name, body string) *http.Request {
	r, err := http.NewRequest(http.MethodPost, v.url.String()+"call/"+name, strings.NewReader(body))
	require.NoError(v.t, err)
	r.Header.Set("Origin", v.origin())
	return r
}

type response struct {
	status int
	header http.Header
	body   string
}

// send follows no redirect.
func (v *viewer) send(r *http.Request) response {
	v.t.Helper()
	r.Close = true
	reply, err := http.DefaultTransport.RoundTrip(r)
	require.NoError(v.t, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	require.NoError(v.t, err)
	return response{reply.StatusCode, reply.Header, string(body)}
}

func (v *viewer) get(path string) response {
	v.t.Helper()
	r, err := http.NewRequest(http.MethodGet, v.origin()+path, nil)
	require.NoError(v.t, err)
	return v.send(r)
}

// call makes a call that must succeed.
func call[Result any](v *viewer, name, body string) (result Result) {
	v.t.Helper()
	reply := v.send(v.request(name, body))
	require.Equal(v.t, http.StatusOK, reply.status, reply.body)
	require.NoError(v.t, json.Unmarshal([]byte(reply.body), &result))
	return result
}

// refusal makes a call that must fail, and returns what the user is told.
func (v *viewer) refusal(name, body string) string {
	v.t.Helper()
	reply := v.send(v.request(name, body))
	require.Equal(v.t, http.StatusUnprocessableEntity, reply.status, reply.body)
	return reply.body
}
