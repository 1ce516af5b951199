package rank

import (
	"path"
	"strings"

	"daybook/events"
	"daybook/internal/lib/related"
	"daybook/projections/state"
)

const (
	// folderWeight is more than 1/sureShare, so an equal match about another package is no longer sure.
	folderWeight = 1.5
	// folderCandidates is how many memories about the folder are put forward, however many others match as well.
	folderCandidates = 8
)

// addFolder puts forward the best matches among the memories about the query's folder.
func (r Ranker) addFolder(text *Reading, q Query) {
	if q.Folder == "" {
		return
	}
	r.Ledger.Read(func(s *state.State) {
		hits, _ := s.MatchWords(text.text, folderCandidates, func(m *events.Memory) bool { return BearsOn(m, q.Folder) && q.Keep(m) })
		text.add(hits)
	})
}

// favourFolder raises the graded matches that are about a folder. It leaves out those that are unrelated, and the
// gate has been decided, so being nearby is never the reason for a recall.
func favourFolder(matches []Match, folder string, size int) {
	raised := false
	for i, m := range matches {
		if m.Fit != Unrelated && BearsOn(m.Memory, folder) {
			matches[i].scale(folderWeight)
			raised = true
		}
	}
	if raised {
		grade(matches, size)
	}
}

// BearsOn reports whether m is about a folder: its related files are in it or in a folder around it. Where they
// name no folder, the one in which m was saved counts instead. No memory is about "", the top of the worktree.
func BearsOn(m *events.Memory, folder string) bool {
	if folder == "" {
		return false
	}
	nested := func(other string) bool {
		return strings.HasPrefix(other+"/", folder+"/") || strings.HasPrefix(folder, other+"/")
	}
	named := false
	for _, entry := range m.Record.RelatedFiles {
		if other := folderOf(related.Clean(entry)); other != "." {
			if nested(other) {
				return true
			}
			named = true
		}
	}
	return !named && nested(m.Origin.Folder)
}

// folderOf returns the folder that an entry of related files is about. It takes a name with an extension for a file.
func folderOf(entry string) string {
	if base, glob := related.Base(entry); glob {
		return base
	}
	if entry == "" || path.Ext(entry) != "" {
		return path.Dir(entry)
	}
	return entry
}
