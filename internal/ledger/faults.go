package ledger

import (
	"daybook/events"
	"daybook/internal/project"
	"daybook/projections/views"
)

// The lasting faults that the ledger tells the user of.
const (
	viewsBehind   = "views"    // a condition: some files could not be written
	fileFaults    = "file"     // a group, with a condition for each path in the memory folder
	revertedFiles = "reverted" // a group, with one condition for all files that went back from an adopted edit
	gitFaults     = "git"      // a group, for what keeps commits from counting
)

func fileCondition(path string) string { return fileFaults + ":" + path }

func (l *Ledger) raiseFileFault(p views.Problem) {
	l.faultyFiles[p.Path] = true
	l.notices.Raise(fileCondition(p.Path), project.MemoryDir+"/"+p.String())
}

// clearFileFault goes to the disk only for a path that had a fault, since it is called for every file.
func (l *Ledger) clearFileFault(path string) {
	if l.faultyFiles[path] {
		delete(l.faultyFiles, path)
		l.notices.Clear(fileCondition(path))
	}
}

// clearFaultsOfView follows the writing of a memory's view, which shows that its file and folder are sound.
func (l *Ledger) clearFaultsOfView(key events.Key) {
	if len(l.faultyFiles) == 0 {
		return
	}
	if m := l.state.Memory(key); m != nil && !m.Cleaned() {
		l.clearFileFault(views.PlaceOf(m.Record).String())
		l.clearFileFault(m.Record.Category.Folder())
	}
}

// clearOtherFileFaults follows a scan of all files. It clears the faults that the scan did not find,
// also those that an earlier service raised.
func (l *Ledger) clearOtherFileFaults() {
	var found []string
	for path := range l.faultyFiles {
		found = append(found, fileCondition(path))
	}
	l.notices.ClearGroup(fileFaults, found...)
}
