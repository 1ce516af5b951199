package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBadVersionIsRefusedBeforeAnythingIsBuilt(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, version := range []string{"1.2", "latest", "v", "01.2.3", "1.2.3 ", "1.2.3+local", "../1.2.3"} {
		err := release{Version: version, Platforms: []string{"linux/amd64"}}.build(t.Context())
		require.ErrorContains(t, err, "give one such as 1.2.3", version)
		assert.NoDirExists(t, outDir)
	}
}

func TestZipUnpacksIntoOneFolder(t *testing.T) {
	committed := time.Date(2026, time.March, 1, 9, 30, 0, 0, time.UTC)
	data, err := archive{"daybook_1.2.3", committed, []file{{"docs/a.md", 0o644, []byte("text")}}}.zip()
	require.NoError(t, err)
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	text, err := fs.ReadFile(r, "daybook_1.2.3/docs/a.md")
	require.NoError(t, err)
	assert.Equal(t, "text", string(text))
	assert.WithinDuration(t, committed, r.File[0].Modified, 0)
}
