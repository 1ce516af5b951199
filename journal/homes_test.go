package journal

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

// twoHomes is one journal directory that a host and a container see at different paths.
type twoHomes struct {
	host, container Options
	at              string                      // the path at which the directory is visible
	carry           func(from, to string) error // makes it visible at the other path
}

func newTwoHomes(t *testing.T, carry func(from, to string) error) *twoHomes {
	return &twoHomes{host: scratch(t), container: scratch(t), carry: carry}
}

// renumber is a mount that shows other inode numbers.
func renumber(from, to string) error {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return err
	}
	return os.Rename(from, from+rand.Text()) // deleting it would free its inode for the next copy
}

func (h *twoHomes) use(t *testing.T, opts Options, f func(*Journal)) {
	t.Helper()
	if h.at != "" && h.at != opts.Dir {
		require.NoError(t, h.carry(h.at, opts.Dir))
	}
	h.at = opts.Dir
	with(t, opts, f)
}

func backupsIn(t *testing.T, opts Options) []string {
	paths, err := filepath.Glob(filepath.Join(opts.BackupDir, "*"+backupExt))
	require.NoError(t, err)
	return paths
}

func eraseEvent(t *testing.T, j *Journal, seq uint64) {
	secret, err := j.Get(t.Context(), seq)
	require.NoError(t, err)
	e := events.Command{}.Event(events.MemoryErased)
	e.Body.Erasure = &events.Erasure{Events: []events.ID{secret.ID}}
	require.NoError(t, j.Append(t.Context(), []events.Event{e}))
}

func TestHomesThatTakeTurnsKeepOneBackupEachAndFinishErasures(t *testing.T) {
	for name, mount := range map[string]struct {
		carry   func(from, to string) error
		devices int
		killed  bool
	}{
		"a bind mount":                {os.Rename, 1, false},
		"a bind mount, and kills":     {os.Rename, 1, true},
		"a mount with its own inodes": {renumber, 2, false},
	} {
		t.Run(name, func(t *testing.T) {
			h := newTwoHomes(t, mount.carry)
			devices := map[events.ID]bool{}
			for turn, opts := range []Options{h.host, h.container, h.host, h.container, h.host, h.container} {
				h.use(t, opts, func(j *Journal) {
					devices[add(t, j, text(turn+1))[0].Device] = true
					assert.Empty(t, j.Orphans())
					assert.Empty(t, j.Repaired())
					assert.Empty(t, faults(t, j))
				})
				if mount.killed {
					require.NoError(t, os.Remove(filepath.Join(opts.Dir, checkpointFile)))
				}
			}
			assert.Len(t, devices, mount.devices)
			require.Len(t, backupsIn(t, h.host), 1)
			require.Len(t, backupsIn(t, h.container), 1)

			h.use(t, h.container, func(j *Journal) {
				eraseEvent(t, j, 2)
				require.Len(t, j.OtherBackups(), 1)
				assert.Contains(t, j.OtherBackups()[0], backupsIn(t, h.host)[0])
			})
			h.use(t, h.container, func(j *Journal) { add(t, j, "later") })
			assert.Empty(t, holding(t, h.container.BackupDir, text(2)))
			require.NotEmpty(t, holding(t, h.host.BackupDir, text(2)))
			h.use(t, h.host, func(j *Journal) {
				assert.Empty(t, holding(t, h.host.BackupDir, text(2)))
				assert.Empty(t, j.Repaired())
				assert.Empty(t, faults(t, j))
			})
		})
	}
}

func TestACopyOnAnotherMachineIsAnotherDeviceEvenAtTheSamePath(t *testing.T) {
	here := scratch(t)
	var device events.ID
	with(t, here, func(j *Journal) { device = add(t, j, text(1))[0].Device })
	require.NoError(t, os.Rename(here.Dir, here.Dir+"-original"))
	require.NoError(t, os.CopyFS(here.Dir, os.DirFS(here.Dir+"-original")))
	there := Options{Dir: here.Dir, BackupDir: t.TempDir()}
	with(t, there, func(j *Journal) { assert.NotEqual(t, device, j.Device()) })
}

func TestAnErasureNamesTheBackupOfACopy(t *testing.T) {
	opts := scratch(t)
	with(t, opts, func(j *Journal) { add(t, j, text(1)) })
	copied, unrelated := opts, opts
	copied.Dir, unrelated.Dir = opts.Dir+"-copy", opts.Dir+"-unrelated"
	require.NoError(t, os.CopyFS(copied.Dir, os.DirFS(opts.Dir)))
	var backup string
	with(t, copied, func(j *Journal) { backup, _ = j.Backup() })
	with(t, unrelated, func(j *Journal) { add(t, j, text(1)) })
	with(t, opts, func(j *Journal) { assert.Equal(t, []string{backup}, j.OtherBackups()) })
}

func TestSurplusBackupsGoUnlessTheyHoldOtherEvents(t *testing.T) {
	opts := scratch(t)
	var foreign string
	with(t, opts, func(j *Journal) {
		add(t, j, "of a deleted clone")
		foreign, _ = j.Backup()
	})
	require.NoError(t, os.RemoveAll(opts.Dir))
	// The first release took a new id at each switch, kept the old backup, and recorded neither inodes nor homes.
	var last events.ID
	aside := t.TempDir()
	for seq := 1; seq <= 3; seq++ {
		var backup string
		with(t, opts, func(j *Journal) {
			last = add(t, j, text(seq))[0].Device
			backup, _ = j.Backup()
		})
		require.NoError(t, os.Rename(backup, filepath.Join(aside, filepath.Base(backup))))
		require.NoError(t, identity{Device: last.String(), Dir: opts.Dir}.write(filepath.Join(opts.BackupDir, last.String()+ownerExt)))
		require.NoError(t, os.Remove(filepath.Join(opts.Dir, identityFile)))
	}
	require.NoError(t, os.CopyFS(opts.BackupDir, os.DirFS(aside)))
	require.NoError(t, identity{Device: "01ARZ3NDEKTSV4RRFFQ69G5FAV", Dir: "/workspace/.git/daybook"}.write(filepath.Join(opts.Dir, identityFile)))
	require.Len(t, backupsIn(t, opts), 4)

	with(t, opts, func(j *Journal) {
		own, _ := j.Backup()
		assert.Equal(t, last, j.Device())
		assert.ElementsMatch(t, []string{foreign, own}, backupsIn(t, opts))
		assert.Equal(t, []string{foreign}, j.Orphans())
		assert.Equal(t, texts(1, 3), reasons(t, j))
		require.Len(t, j.OtherBackups(), 2)
		assert.Contains(t, j.OtherBackups()[1], "01ARZ3NDEKTSV4RRFFQ69G5FAV.daybook in another home")
	})
}
