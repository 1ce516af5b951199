package modelcache

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/embedding/minilm"
)

const weightsName, vocabName = "model.safetensors", "vocab.txt"

// published holds the files of a model with no layers, whose tensors all lie on the same zeros.
var published = func() map[string][]byte {
	const size = minilm.MaxTokens * minilm.Dim * 4
	index := fmt.Appendf(nil, `{"embeddings.word_embeddings.weight": %[1]s, "embeddings.position_embeddings.weight": %[1]s,
		"embeddings.token_type_embeddings.weight": %[1]s, "embeddings.LayerNorm.weight": %[1]s, "embeddings.LayerNorm.bias": %[1]s}`,
		fmt.Sprintf(`{"dtype": "F32", "data_offsets": [0, %d]}`, size))
	return map[string][]byte{
		weightsName: slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(index))), index, make([]byte, size)),
		vocabName:   []byte("[UNK]\n[CLS]\n[SEP]\nhello\n"),
	}
}()

func testRelease() release {
	describe := func(name string) file {
		return file{name, int64(len(published[name])), fmt.Sprintf("%x", sha256.Sum256(published[name]))}
	}
	return release{repository: "org/model", revision: "abc", weights: describe(weightsName), vocabulary: describe(vocabName)}
}

// A fixture is an empty cache and a loopback server that has the published files.
type fixture struct {
	Cache
	hub hub

	mu     sync.Mutex
	ranges []string // of the requests for the weights
}

// newFixture answers the requests for the weights with serveWeights.
func newFixture(t *testing.T, serveWeights http.HandlerFunc) *fixture {
	t.Helper()
	f := &fixture{Cache: Cache{Dir: filepath.Join(t.TempDir(), "model")}}
	mux := http.NewServeMux()
	mux.HandleFunc("/org/model/resolve/abc/"+vocabName, serve)
	// Hugging Face sends large files from another address.
	mux.Handle("/org/model/resolve/abc/"+weightsName, http.RedirectHandler("/cdn/"+weightsName, http.StatusFound))
	mux.HandleFunc("/cdn/"+weightsName, func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		f.ranges = append(f.ranges, r.Header.Get("Range"))
		f.mu.Unlock()
		serveWeights(w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	f.hub = hub{Source: Source{Endpoint: server.URL + "/"}, release: testRelease(), client: server.Client()}
	return f
}

func serve(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(published[path.Base(r.URL.Path)]))
}

func (f *fixture) requests() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.ranges)
}

func (f *fixture) mustPull(t *testing.T) {
	t.Helper()
	pulled, err := f.pull(t.Context(), f.hub)
	require.NoError(t, err)
	require.True(t, pulled)
	require.Equal(t, Status{Model: minilm.ID, State: Ready, Path: f.Path()}, f.Status())
	left, err := filepath.Glob(filepath.Join(f.Dir, "*"))
	require.NoError(t, err)
	require.ElementsMatch(t, []string{f.Path(), filepath.Join(f.Dir, lockName)}, left)
}

func (f *fixture) mustFail(t *testing.T) error {
	t.Helper()
	_, err := f.pull(t.Context(), f.hub)
	require.Error(t, err)
	require.Equal(t, Missing, f.Status().State)
	return err
}

func (f *fixture) partial() string { return filepath.Join(f.Dir, downloadName, weightsName) }

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, content, 0o600))
}

func TestPullsAtOnceDownloadOnce(t *testing.T) {
	f := newFixture(t, serve)
	var last [2]int64
	f.hub.Progress = func(done, total int64) { last = [2]int64{done, total} }
	var pulls sync.WaitGroup
	pulled := make([]bool, 3)
	for i := range pulled {
		pulls.Go(func() {
			var err error
			pulled[i], err = f.pull(t.Context(), f.hub)
			assert.NoError(t, err)
		})
	}
	pulls.Wait()
	assert.ElementsMatch(t, []bool{true, false, false}, pulled)
	assert.Len(t, f.requests(), 1)
	assert.Equal(t, [2]int64{f.hub.release.weights.size, f.hub.release.weights.size}, last)
	assert.Equal(t, Ready, f.Status().State)
}

func TestPullGoesOnAfterAKill(t *testing.T) {
	whole := published[weightsName]
	withoutRanges := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(whole) }
	for name, c := range map[string]struct {
		left   []byte
		server http.HandlerFunc
		want   []string
	}{
		"half way":                  {whole[:1000], serve, []string{"bytes=1000-"}},
		"while preparing":           {whole, serve, nil},
		"that left wrong bytes":     {[]byte("wrong"), serve, []string{"bytes=5-", "bytes=0-"}},
		"that left too many bytes":  {slices.Concat(whole, whole), serve, []string{"bytes=0-"}},
		"on a server without range": {whole[:1000], withoutRanges, []string{"bytes=1000-"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.server)
			write(t, f.partial(), c.left)
			write(t, filepath.Join(f.Dir, ".daybook-killed.tmp"), []byte("half a prepared file"))
			f.mustPull(t)
			assert.Equal(t, c.want, f.requests())
		})
	}
}

func TestPullResumesABrokenConnection(t *testing.T) {
	f := newFixture(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Range") != "bytes=0-" {
			serve(w, r)
			return
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(published[weightsName])))
		_, _ = w.Write(published[weightsName][:5000])
	})
	f.mustPull(t)
	assert.Equal(t, []string{"bytes=0-", "bytes=5000-"}, f.requests())
}

func TestAnInterruptedPullKeepsItsBytes(t *testing.T) {
	f := newFixture(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(published[weightsName][:5000])
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.hub.Progress = func(done, _ int64) {
		if done == 5000 {
			cancel()
		}
	}
	_, err := f.pull(ctx, f.hub)
	require.ErrorIs(t, err, context.Canceled)
	assert.EqualValues(t, 5000, sizeOf(f.partial()))
}

func TestPullRefusesWhatWasNotPublished(t *testing.T) {
	for want, server := range map[string]http.HandlerFunc{
		"answered 404 Not Found": http.NotFound,
		"unexpected EOF":         func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Please sign in") },
		"its SHA-256 differs": func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				_, _ = w.Write(make([]byte, 4096))
			}
		},
	} {
		assert.ErrorContains(t, newFixture(t, server).mustFail(t), want)
	}
}

func TestPullOnAFullDisk(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has /dev/full")
	}
	f := newFixture(t, serve)
	require.NoError(t, os.MkdirAll(filepath.Dir(f.partial()), 0o700))
	require.NoError(t, os.Symlink("/dev/full", f.partial()))
	require.ErrorIs(t, f.mustFail(t), syscall.ENOSPC)

	require.NoError(t, os.Remove(f.partial()))
	f.mustPull(t)
}

// A trickle is a server that sends a byte every 20 seconds, and stalls for good after the fifth.
type trickle struct{}

func (trickle) RoundTrip(r *http.Request) (*http.Response, error) {
	body, sender := io.Pipe()
	go func() {
		for i := 0; i < 5 && r.Header.Get("Range") == "bytes=0-"; i++ {
			time.Sleep(20 * time.Second)
			_, _ = sender.Write([]byte{0})
		}
		<-r.Context().Done()
		sender.CloseWithError(r.Context().Err())
	}()
	return &http.Response{StatusCode: http.StatusPartialContent, Body: body}, nil
}

func TestPullWaitsForASlowServerButNotAStalledOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		stalling := hub{Source: Source{Endpoint: "http://mirror.invalid"}, release: testRelease(), client: &http.Client{Transport: trickle{}}}
		_, err := Cache{Dir: t.TempDir()}.pull(t.Context(), stalling)
		require.ErrorIs(t, err, errStalled)
		assert.Equal(t, 5*20*time.Second+2*patience, time.Since(start))
	})
}

func TestPullFromAFolder(t *testing.T) {
	f := newFixture(t, serve)
	f.hub.Folder = t.TempDir()
	write(t, filepath.Join(f.hub.Folder, vocabName), published[vocabName])
	require.ErrorContains(t, f.mustFail(t), "download https://huggingface.co/org/model/resolve/abc/model.safetensors into")

	weights := filepath.Join(f.hub.Folder, weightsName)
	write(t, weights, []byte("version https://git-lfs.github.com/spec/v1"))
	require.ErrorContains(t, f.mustFail(t), "without Git LFS")

	write(t, weights, published[weightsName])
	f.mustPull(t)
	assert.FileExists(t, weights)
	assert.Empty(t, f.requests())
}

func TestPullReplacesADamagedModel(t *testing.T) {
	f := newFixture(t, serve)
	f.mustPull(t)
	content, err := os.ReadFile(f.Path())
	require.NoError(t, err)
	content[len(content)/2]++
	write(t, f.Path(), content)
	assert.Equal(t, Status{
		Model: minilm.ID, State: Damaged, Path: f.Path(), Fix: "daybook model pull",
		Reason: "The model cannot be used: the model's file is damaged: its checksum does not match.",
	}, f.Status())
	f.mustPull(t)
}

func TestRemoveSparesAModelInUse(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody remove a mapped file")
	}
	f := newFixture(t, serve)
	f.mustPull(t)
	model, err := minilm.Open(f.Path())
	require.NoError(t, err)
	write(t, f.partial(), []byte("half"))

	for _, want := range []bool{true, false} {
		removed, err := f.Remove(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, removed)
	}
	assert.Equal(t, Missing, f.Status().State)
	assert.NoFileExists(t, f.partial())
	assert.True(t, model.Knows("hello"))
	require.NoError(t, model.Verify())
	require.NoError(t, model.Close())
}
