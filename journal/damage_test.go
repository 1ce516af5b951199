package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/minio/highwayhash"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/journal/internal/frames"
)

// filled returns a closed journal of 20 events, and the paths of its block and its backup.
func filled(t *testing.T) (opts Options, block, backup string) {
	opts = scratch(t)
	with(t, opts, func(j *Journal) {
		add(t, j, texts(1, 20)...)
		backup, _ = j.Backup()
	})
	return opts, filepath.Join(opts.Dir, "store/jetstream/$G/streams/JOURNAL/msgs/1.blk"), backup
}

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func flip(t *testing.T, path string, seq int) {
	data := read(t, path)
	data[bytes.Index(data, []byte(text(seq)))] ^= 1
	require.NoError(t, os.WriteFile(path, data, 0o600))
}

// forge changes an event's text and gives its record the checksum that JetStream expects.
func forge(t *testing.T, block string, seq int) {
	flip(t, block, seq)
	data, le := read(t, block), binary.LittleEndian
	record := data
	for le.Uint64(record[4:]) != uint64(seq) {
		record = record[le.Uint32(record)&^(1<<31):]
	}
	record = record[:le.Uint32(record)&^(1<<31)]
	key, subject, end := sha256.Sum256([]byte("JOURNAL-1")), 22+int(le.Uint16(record[20:])), len(record)-8
	le.PutUint64(record[end:], highwayhash.Sum64(bytes.Join([][]byte{record[4:20], record[22:subject], record[subject+4 : end]}, nil), key[:]))
	require.NoError(t, os.WriteFile(block, data, 0o600))
}

func TestAnEditWithAValidChecksumIsCaughtAndRepaired(t *testing.T) {
	opts, block, _ := filled(t)
	forge(t, block, 7)
	with(t, opts, func(j *Journal) {
		_, err := j.stream.GetMsg(t.Context(), 7)
		require.NoError(t, err, "JetStream itself serves it")
		assert.Equal(t, []Fault{{CopyStream, 7, "damaged event: the body does not match its digest", 1}}, faults(t, j))
	})
	opts.Thorough = true
	with(t, opts, func(j *Journal) {
		assert.Contains(t, j.Repaired(), "event 7")
		assert.Equal(t, texts(1, 20), reasons(t, j))
	})
}

func TestEachCopyRepairsTheOther(t *testing.T) {
	opts, block, backup := filled(t)
	flip(t, block, 5)
	flip(t, backup, 12)
	require.NoError(t, os.Remove(filepath.Join(opts.Dir, checkpointFile))) // as after a crash
	with(t, opts, func(j *Journal) {
		assert.Equal(t, texts(1, 20), reasons(t, j))
		assert.Empty(t, faults(t, j))
	})
}

func TestAnEventBadInBothCopiesStopsWritesUntilItIsSalvaged(t *testing.T) {
	for _, seq := range []int{5, 20} {
		opts, block, backup := filled(t)
		flip(t, block, seq)
		flip(t, backup, seq)
		damaged, want := read(t, block), texts(1, 20)
		want[seq-1] = ""
		for _, opts.Thorough = range []bool{true, false} {
			with(t, opts, func(j *Journal) {
				require.ErrorContains(t, j.Append(t.Context(), nil), "verify --salvage")
				assert.Equal(t, want, reasons(t, j))
				require.NoError(t, j.NeedsReopen())
			})
		}
		assert.Equal(t, damaged, read(t, block))

		opts.Salvage = true
		with(t, opts, func(j *Journal) {
			assert.Contains(t, j.Repaired(), "events lost: 1")
			gap, err := j.Get(t.Context(), uint64(seq))
			require.NoError(t, err)
			assert.Equal(t, events.JournalLost, gap.Type)
			add(t, j, text(21))
			assert.Equal(t, append(want, text(21)), reasons(t, j))
			assert.Empty(t, faults(t, j))
		})
		assert.Len(t, holding(t, filepath.Join(opts.Dir, keptDir), text(6)), 2)
	}
}

func TestTheLossOfBothCopiesIsNotSilent(t *testing.T) {
	opts, _, backup := filled(t)
	require.NoError(t, os.RemoveAll(filepath.Join(opts.Dir, storeDir)))
	require.NoError(t, os.Remove(backup))
	with(t, opts, func(j *Journal) { require.ErrorContains(t, j.ReadOnly(), "event 1 is damaged in both") })
}

func holding(t *testing.T, root, needle string) (paths []string) {
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && bytes.Contains(read(t, path), []byte(needle)) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestErasureSurvivesEveryPointOfACrashAndAnOlderBackup(t *testing.T) {
	crashes := map[string]func(t *testing.T, opts Options, backup string, before []byte){
		"after the commit": func(*testing.T, Options, string, []byte) {},
		"before the backup had it": func(t *testing.T, _ Options, backup string, before []byte) {
			require.NoError(t, os.WriteFile(backup, before, 0o600))
		},
		"between the stores": func(t *testing.T, opts Options, _ string, _ []byte) {
			store := filepath.Join(opts.Dir, storeDir)
			require.NoError(t, os.Rename(store, store+".new"))
		},
	}
	for name, crash := range crashes {
		t.Run(name, func(t *testing.T) {
			opts, _, backup := filled(t)
			before, older := read(t, backup), filepath.Join(t.TempDir(), "older")
			require.NoError(t, os.WriteFile(older, before, 0o600))
			with(t, opts, func(j *Journal) {
				secret, err := j.Get(t.Context(), 9)
				require.NoError(t, err)
				e := events.Command{}.Event(events.MemoryErased)
				e.Body.Erasure = &events.Erasure{Events: []events.ID{secret.ID}}
				require.NoError(t, j.Append(t.Context(), []events.Event{e}))
			})
			crash(t, opts, backup, before)
			gone := func(j *Journal) {
				want := append(texts(1, 20), "")
				want[8] = ""
				assert.Equal(t, want, reasons(t, j))
				assert.Empty(t, faults(t, j))
			}
			with(t, opts, gone)
			assert.Empty(t, holding(t, filepath.Dir(opts.Dir), text(9)))
			opts.Recover = older
			with(t, opts, gone)
			require.NoError(t, os.RemoveAll(opts.Dir)) // only the orphaned backup knows of the erasure now
			with(t, opts, gone)
			assert.Empty(t, holding(t, filepath.Dir(opts.Dir), text(9)))
		})
	}
}

func FuzzMerge(f *testing.F) {
	file := []byte(frames.Header)
	var head events.Hash
	for seq := range uint64(3) {
		e := events.Command{Reason: "seed"}.Event(events.ConfigChanged)
		e.ID[0] = byte(seq + 1)
		entry, err := events.Seal(&e, head)
		require.NoError(f, err)
		file, head = frames.Append(file, frames.Frame{Seq: seq + 1, Entry: entry.Bytes()}), entry.Hash()
		f.Add(file, entry.Bytes())
	}
	// The second input gets a valid frame, since the fuzzer would never guess its checksum.
	f.Fuzz(func(t *testing.T, file, entry []byte) {
		path := filepath.Join(t.TempDir(), "backup")
		require.NoError(t, os.WriteFile(path, frames.Append(bytes.Clone(file), frames.Frame{Seq: 4, Entry: entry}), 0o600))
		r := fileReplica(copyFile, path)
		var last Head
		_, _ = merge{replicas: []replica{r}, erasures: findErasures(0, r), salvage: true, limit: 100}.run(t.Context(), func(f frames.Frame) error {
			p, err := parseFrame(f)
			require.NoError(t, err)
			_, err = p.open()
			require.NoError(t, err)
			require.Equal(t, last.Seq+1, f.Seq)
			require.Equal(t, last.Hash, p.Prev())
			last = p.head()
			return nil
		})
	})
}
