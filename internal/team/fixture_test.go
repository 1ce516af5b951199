package team_test

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/testing/hubtest"
	"daybook/internal/testing/sandbox"
)

const (
	streamName     = "DAYBOOK_shop"
	patience, tick = 2 * time.Minute, 50 * time.Millisecond
)

func TestMain(m *testing.M) {
	hubtest.Main()
	os.Exit(m.Run())
}

type hub struct {
	hubtest.Hub
	t *testing.T
}

func startHub(t *testing.T, nodes int, config string) hub {
	t.Helper()
	h, err := hubtest.Start(t.TempDir(), nodes, config)
	t.Cleanup(h.Kill)
	require.NoError(t, err)
	return hub{h, t}
}

func (h hub) client() jetstream.JetStream {
	conn, err := nats.Connect(h.URL(), nats.Timeout(patience))
	require.NoError(h.t, err)
	h.t.Cleanup(conn.Close)
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(patience))
	require.NoError(h.t, err)
	return js
}

// stream waits until the team's stream has a leader.
func (h hub) stream() (stream jetstream.Stream) {
	js := h.client()
	require.Eventually(h.t, func() bool {
		ctx, cancel := context.WithTimeout(h.t.Context(), 5*time.Second) // nobody answers during an election
		defer cancel()
		var err error
		stream, err = js.Stream(ctx, streamName)
		return err == nil && (len(h.Hub) == 1 || stream.CachedInfo().Cluster.Leader != "")
	}, patience, tick)
	return stream
}

func (h hub) leader() *hubtest.Node {
	name := h.stream().CachedInfo().Cluster.Leader
	return h.Hub[slices.IndexFunc(h.Hub, func(n *hubtest.Node) bool { return n.Name == name })]
}

// text returns the bytes of every message in the stream.
func (h hub) text() string {
	var all []byte
	stream := h.stream()
	for seq := range stream.CachedInfo().State.LastSeq {
		msg, err := stream.GetMsg(context.Background(), seq+1)
		if err == nil {
			all = append(all, msg.Data...)
		} else {
			require.ErrorIs(h.t, err, jetstream.ErrMsgNotFound)
		}
	}
	return string(all)
}

// A device is one person's machine, whose network can be cut.
type device struct {
	*sandbox.Sandbox
	t   *testing.T
	url string

	mu      sync.Mutex
	offline bool
	conns   []net.Conn
}

// device returns a machine that can reach the hub, but has not joined.
func (h hub) device(person string) *device {
	d := &device{t: h.t}
	var urls []string
	for _, node := range h.Hub {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(h.t, err)
		h.t.Cleanup(func() { l.Close(); d.setOffline(true) })
		go d.forward(l, node.Address)
		urls = append(urls, "nats://"+l.Addr().String())
	}
	d.Sandbox, d.url = sandbox.New(h.t), strings.Join(urls, ",")
	d.Env = append(d.Env, "GIT_AUTHOR_NAME="+person)
	return d
}

// member returns a machine that has joined.
func (h hub) member(person string, flags ...string) *device {
	d := h.device(person)
	d.join(flags...)
	return d
}

func (d *device) forward(l net.Listener, address string) {
	for {
		near, err := l.Accept()
		if err != nil {
			return
		}
		far, err := net.Dial("tcp", address)
		if err != nil {
			near.Close()
			continue
		}
		pipe := func(to, from net.Conn) { _, _ = io.Copy(to, from); to.Close(); from.Close() }
		d.mu.Lock()
		d.conns = append(d.conns, near)
		if d.offline {
			near.Close()
		}
		d.mu.Unlock()
		go pipe(near, far)
		go pipe(far, near)
	}
}

func (d *device) setOffline(offline bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.offline = offline
	if offline {
		for _, conn := range d.conns {
			conn.Close()
		}
	}
}

func (d *device) join(flags ...string) api.Synced {
	d.t.Helper()
	return sandbox.JSON[api.Synced](d.Sandbox, append([]string{"sync", "join", d.url, "--team", "shop"}, flags...)...)
}

func (d *device) do(args ...string) string {
	d.t.Helper()
	return d.Run("daybook", args...)
}

// fails runs a command that must fail, and returns what it says.
func (d *device) fails(args ...string) string {
	d.t.Helper()
	r := d.Try("", "daybook", args...)
	require.NotZero(d.t, r.Code, r.Stdout)
	return r.Stderr
}

func (d *device) save(category, sentence string) string {
	d.t.Helper()
	return sandbox.JSON[api.Written](d.Sandbox, "save", "-c", category, sentence).ID
}

// input runs a command that reads a record.
func (d *device) input(record string, args ...string) {
	d.t.Helper()
	r := d.Try(record, "daybook", append(args, "-")...)
	require.Zero(d.t, r.Code, r.Stderr)
}

func (d *device) retitle(id, title string) { d.input(`{"title": "`+title+`"}`, "update", id) }

func (d *device) status() api.TeamStatus {
	return sandbox.JSON[api.TeamStatus](d.Sandbox, "sync", "status")
}

func (d *device) conflicts() []api.Conflict {
	return sandbox.JSON[api.Reviewed](d.Sandbox, "review").Conflicts
}

func (d *device) records() []*events.Record {
	return sandbox.JSON[[]*events.Record](d.Sandbox, "list", "--status", "all")
}

func (d *device) titles() (titles []string) {
	for _, r := range d.records() {
		titles = append(titles, r.Title)
	}
	return titles
}

// converge syncs the devices until each has all, and checks that their records and files are the same.
func converge(devices ...*device) {
	first := devices[0]
	first.t.Helper()
	for _, d := range slices.Concat(devices, devices) {
		d.setOffline(false)
		d.do("sync")
	}
	for _, d := range devices {
		assert.Equal(d.t, first.do("list", "--status", "all", "--json"), d.do("list", "--status", "all", "--json"))
		assert.Equal(d.t, first.views(), d.views())
		assert.Empty(d.t, d.status().SetAside)
		d.do("verify") // the chain, the backup, the state and the files
	}
}

func (d *device) views() map[string]string {
	files := map[string]string{}
	paths, _ := fs.Glob(os.DirFS(d.Path(".claude/memory")), "*/*")
	for _, path := range paths {
		files[path] = d.Read(".claude/memory/" + path)
	}
	return files
}

// filesWith returns the files under dir that hold a text.
func filesWith(t *testing.T, dir, text string) (paths []string) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
				paths = append(paths, path)
			}
		}
		return nil
	}))
	return paths
}
