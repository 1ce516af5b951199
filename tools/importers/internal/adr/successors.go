package adr

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"daybook/internal/api"
)

// A reference names another record, by its file or else by its number.
type reference struct {
	file   string
	number int
}

var (
	relation   = pattern(`(?i)\b(super[sc]eded|replaced|ersetzt|abgelöst|remplacée?|reemplazad[oa]|sustituid[oa]|substitu[ií]d[oa]) (?:by|durch|par|por|pel[oa])\b(.*)|(?:^|[.;,(]\s*)\PL*(?:super[sc]edes|replaces|ersetzt|remplace|reemplaza|sustituye|substitui)\b(.*)`)
	referenced = pattern(`(?i)^(?:[\s:*_\x60,&]|and\b|a\b|l['’])*(?:\[[^\]]*\]\(<?([^()<>#]+)[^()]*\)|\[?(?:adr)?[-_ #]*(\d+)[\]\x60*]*)`)
)

// relationsOf returns the records that a record names as replacing it, and those that it replaces whole.
func (r *record) relationsOf(v verdict) (successors, predecessors []reference) {
	lines := strings.Split(v.written, "\n")
	for _, name := range r.fields[predecessor] {
		lines = append(lines, "Supersedes "+name)
	}
	for _, line := range lines {
		if m := relation().FindStringSubmatch(line); m != nil && !inPart().MatchString(line) {
			successors, predecessors = append(successors, referencesIn(m[2])...), append(predecessors, referencesIn(m[3])...)
		}
	}
	if v.status <= accepted {
		successors = nil // the remark did not count
	}
	return successors, predecessors
}

// referencesIn returns the links and numbers that a text begins with.
func referencesIn(text string) (references []reference) {
	for m := referenced().FindStringSubmatch(text); m != nil; m = referenced().FindStringSubmatch(text) {
		file, _ := url.PathUnescape(m[1])
		number, _ := strconv.Atoi(m[2])
		references, text = append(references, reference{file, number}), text[len(m[0]):]
	}
	return references
}

// A succession says that one record replaces another.
type succession struct{ older, newer *entry }

// successions works out which record replaces which, whichever of the two says so. A number means a record in
// the same log or folder, and none if several have it.
func successions(entries []*entry) (all []succession) {
	index := map[reference][]*entry{}
	for _, e := range entries {
		for _, name := range []reference{{file: e.file}, {e.series, e.number}} {
			index[name] = append(index[name], e)
		}
	}
	seen := map[succession]bool{}
	for _, e := range entries {
		for i, name := range slices.Concat(e.successors, e.predecessors) {
			if name.file != "" {
				name.file = path.Join(path.Dir(e.file), name.file)
			} else if name.number > 0 {
				name.file = e.series
			}
			if found := index[name]; len(found) == 1 && found[0] != e {
				s := succession{older: e, newer: found[0]}
				if i >= len(e.successors) {
					s = succession{older: found[0], newer: e}
				}
				if !seen[s] {
					all, seen[s] = append(all, s), true
				}
			}
		}
	}
	return all
}

// warnIfAtOdds tells of two records that disagree on which is in force. Each keeps the status that it states.
func (s succession) warnIfAtOdds() {
	switch older, newer := s.older, s.newer; {
	case older.status <= accepted && newer.status == accepted:
		older.warn(fmt.Sprintf("%s says that it supersedes this record, which still counts as %s", newer.Name, older.status))
	case older.status == superseded && newer.status == proposed:
		older.warn(fmt.Sprintf("it counts as superseded, but its successor %s is only proposed", newer.Name))
	}
}

// link has the import supersede the older record, if the two agree that it is no longer in force.
func (s succession) link() {
	if s.older.status != superseded || s.newer.status == proposed {
		return
	}
	link := api.Succession{Older: s.older.Notes.Source, Newer: s.newer.Notes.Source}
	s.older.Successions = append(s.older.Successions, link)
	s.newer.Successions = append(s.newer.Successions, link)
}
