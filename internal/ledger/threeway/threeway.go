// Package threeway decides what a memory says once git has changed its file. It does no I/O.
//
// It works field by field, on two histories: the values that a field has had in the journal, and those that it has had
// on the default branch. Nothing is read from a record's times, which a hand edit leaves alone and a revert takes back.
package threeway

import (
	"slices"

	"daybook/events"
)

// A Revision is one of a memory's revisions in the journal.
type Revision struct {
	Record    *events.Record
	Committed bool // it was adopted from a commit
	Pulled    bool // it came from a team's stream
}

// An Outcome is what a memory should say.
type Outcome struct {
	Record *events.Record // the branch's last version itself, if nothing of the journal's is kept
	Lost   []string       // the fields in which a change that was not on the branch yet gives way
}

// Follow brings a memory up to date with the default branch. revisions are the memory's, with the one in force last.
// versions are those of its file: as it was at the last look, or nil if there was none, then after each commit.
//
// A field takes the branch's value, unless the journal is ahead. It is ahead if it has had that value too, and has
// since been given another.
func Follow(revisions []Revision, versions []*events.Record) Outcome {
	mine, last := revisions[len(revisions)-1].Record, versions[len(versions)-1]
	revisions, versions = sinceAgreement(revisions, versions)
	journal, branch := []fields{fieldsOf(versions[0])}, make([]fields, len(versions))
	for _, r := range revisions {
		journal = append(journal, fieldsOf(r.Record))
	}
	for i, v := range versions {
		branch[i] = fieldsOf(v)
	}

	outcome := Outcome{Record: last}
	var kept []string
	for _, name := range differing(fieldsOf(mine), fieldsOf(last)) {
		switch ahead, landed := align(valuesOf(journal, name), valuesOf(branch, name)); {
		case ahead:
			kept = append(kept, name)
		case !landed:
			outcome.Lost = append(outcome.Lost, name)
		}
	}
	if len(kept) > 0 {
		outcome.Record = overlay(last, mine, kept)
	}
	return outcome
}

// sinceAgreement cuts both histories where the journal last agreed with the branch.
func sinceAgreement(revisions []Revision, versions []*events.Record) ([]Revision, []*events.Record) {
	for i, r := range slices.Backward(revisions) {
		same := slices.IndexFunc(versions, func(v *events.Record) bool { return v != nil && v.Matches(r.Record) })
		switch {
		case r.Committed && r.Pulled: // A teammate may have come further on the branch than this clone.
		case same >= 0:
			return revisions[i:], versions[same:]
		case r.Committed && versions[0] == nil:
			return revisions[i:], slices.Concat([]*events.Record{r.Record}, versions[1:])
		case r.Committed:
			return revisions[i:], versions
		}
	}
	return revisions, versions
}

func valuesOf(history []fields, name string) (values []string) {
	for _, f := range history {
		values = append(values, f[name])
	}
	return slices.Compact(values)
}

// align finds each of the branch's values among the journal's, in order. It reports whether it found the branch's last
// value, and whether the branch has had the journal's last.
func align(journal, branch []string) (ahead, landed bool) {
	at := 0
	for _, value := range branch {
		i := slices.Index(journal[at:], value)
		ahead, at = i >= 0, at+max(i, 0)
	}
	return ahead, slices.Contains(branch, journal[len(journal)-1])
}

// Withdraw returns r without the changes that a person's branch had made and their merge or rebase has left out, or
// nil if r has none of them. base is where the branch began, and mine what it had. A change that is on the default
// branch, as shown by tip, stays.
func Withdraw(r, base, mine, tip, result *events.Record) *events.Record {
	if mine == nil || result == nil {
		return nil
	}
	now, had, landed, left := fieldsOf(r), fieldsOf(mine), fieldsOf(tip), fieldsOf(result)
	names := slices.DeleteFunc(differing(fieldsOf(base), had), func(name string) bool {
		return now[name] != had[name] || landed[name] == had[name] || left[name] == had[name]
	})
	if len(names) == 0 {
		return nil
	}
	if withdrawn := overlay(r, result, names); !Same(withdrawn, result) {
		return withdrawn
	}
	return result
}

// Removed returns the version that stands for the removal of a file that held r.
func Removed(r *events.Record) *events.Record {
	if r == nil || r.Status != events.StatusActive {
		return r
	}
	retired := *r
	retired.Status = events.StatusRetired
	return &retired
}

// manyRemovals is how many memories may be too many to lose at once, in a store of any size.
const manyRemovals = 10

// NeedsReview reports whether a removal of active memories' files looks more like an accident than like housekeeping.
// left is how many memories' files remain, and folderGone says that no other file does either.
func NeedsReview(removed, left int, folderGone bool) bool {
	return folderGone || removed >= manyRemovals || removed > 1 && left == 0 || removed > 2 && removed > left
}
