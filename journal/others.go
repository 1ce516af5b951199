package journal

import (
	"context"
	"os"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/lib/inode"
)

// An ownedBackup is a continuous backup in this home, with the identity of the journal that wrote it.
type ownedBackup struct {
	*backup
	device events.ID
	owner  identity
}

// backups returns all the continuous backups in this home, the oldest device first.
func (j *Journal) backups() (all []ownedBackup) {
	entries, _ := os.ReadDir(j.opts.BackupDir)
	for _, entry := range entries {
		name, isOwner := strings.CutSuffix(entry.Name(), ownerExt)
		if device, err := events.ParseID(name); isOwner && err == nil {
			all = append(all, ownedBackup{&backup{path: j.besideBackup(device, backupExt)}, device, j.owner(device)})
		}
	}
	return all
}

func (b ownedBackup) remove() {
	if os.RemoveAll(b.path+stagingExt) == nil && os.Remove(b.path) == nil {
		_ = os.Remove(strings.TrimSuffix(b.path, backupExt) + ownerExt)
	}
}

// abandonedHere returns the backups that were written from this directory under an id that it no longer has.
func (j *Journal) abandonedHere() []ownedBackup {
	here := inode.Of(j.opts.Dir).Number
	return slices.DeleteFunc(j.backups(), func(b ownedBackup) bool {
		wasHere := b.owner.Dir == j.opts.Dir || here != 0 && b.owner.Inode == here
		return !wasHere || b.owner.exists()
	})
}

// dropSurplus removes the abandoned backups whose every event is intact in both of the journal's copies. The
// first release left one at each switch between two homes.
func (j *Journal) dropSurplus(ctx context.Context) {
	surplus := slices.DeleteFunc(j.abandonedHere(), func(b ownedBackup) bool {
		head, _, err := b.head()
		return err != nil || b.device == j.device || !j.Holds(ctx, head)
	})
	if len(surplus) == 0 {
		return
	}
	if report, err := j.Verify(ctx); err != nil || len(report.Faults) > 0 {
		return
	}
	for _, b := range surplus {
		b.remove()
	}
}

// Orphans returns the continuous backups of journals that are gone, and that were in this directory
// or had the same origin. A repository that was deleted and cloned again has one.
func (j *Journal) Orphans() (paths []string) {
	for _, b := range j.backups() {
		related := b.owner.Dir == j.opts.Dir || b.owner.Origin != "" && b.owner.Origin == j.opts.Origin
		if !related || b.owner.exists() {
			continue
		}
		if head, _, err := b.head(); head.Seq > 0 || isDamage(err) {
			paths = append(paths, b.path)
		}
	}
	return paths
}

// dropOrphan removes a recovered file if it is an orphan. This journal's own backup now has its
// events, and an erasure would not reach the old one.
func (j *Journal) dropOrphan(recovered string) {
	was, _ := os.Stat(recovered)
	orphans := j.Orphans()
	for _, b := range j.backups() {
		if info, _ := os.Stat(b.path); os.SameFile(info, was) && slices.Contains(orphans, b.path) {
			b.remove()
		}
	}
}

// OtherBackups describes the continuous backups that may hold this journal's events, and that an erasure does not
// reach at once: the orphans, those of copies, and those in other homes. Each description starts with a path.
func (j *Journal) OtherBackups() []string {
	found := j.Orphans()
	own, _ := j.Backup()
	start := firstEntry(own)
	for _, b := range j.backups() {
		if b.path != own && start.Seq > 0 && firstEntry(b.path) == start && !slices.Contains(found, b.path) {
			found = append(found, b.path)
		}
	}

	// A container has another host name each time that it is built, so one path may have many.
	var paths []string
	hosts := map[string][]string{}
	for _, h := range j.otherHomes {
		if hosts[h.Backup] == nil {
			paths = append(paths, h.Backup)
		}
		hosts[h.Backup] = append(hosts[h.Backup], h.Host)
	}
	for _, path := range paths {
		where := " in another home"
		if names := strings.Join(hosts[path], ", "); names != "" {
			where += " (on " + names + ")"
		}
		found = append(found, path+where+", until this journal is next used from there")
	}
	return found
}

// firstEntry returns the first event of a backup file, which a journal shares only with its copies.
func firstEntry(path string) Head {
	for f := range fileReplica(copyFile, path).frames(new(0)) {
		if entry, err := parseFrame(f); err == nil {
			return entry.head()
		}
	}
	return Head{}
}
