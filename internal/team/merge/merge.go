// Package merge joins two changes of one memory field by field, where git would compare lines.
//
// Any two updates touch the same lines, because each sets the time, counts itself and adds to the history.
package merge

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/lib/jsondoc"
)

// maxChanges is how many lines of history a record keeps.
const maxChanges = 50

// Versions are two changed versions of something, and their common ancestor.
type Versions[T any] struct{ Base, Ours, Theirs T }

// Records merges the versions of the view of category/id. It returns them as they are once each has taken every
// change but those of the fields in conflict, which it names. Without a conflict, all three are the result.
func Records(files Versions[[]byte], category events.Category, id string) (merged Versions[[]byte], conflicts []string, err error) {
	var r [3]*events.Record
	for i, file := range [][]byte{files.Base, files.Ours, files.Theirs} {
		r[i], err = events.ParseView(file, category, id)
		if err != nil {
			return merged, nil, err
		}
	}
	settle(r[0], r[1], r[2])
	objects, conflicts := mergeObjects(Versions[json.RawMessage]{r[0].JSON(), r[1].JSON(), r[2].JSON()}, "")

	var out [3][]byte
	for i, object := range []json.RawMessage{objects.Base, objects.Ours, objects.Theirs} {
		record, err := events.ParseView(object, category, id) // Together the changes may pass a limit.
		if err != nil {
			return merged, nil, err
		}
		out[i] = record.JSON()
	}
	return Versions[[]byte]{out[0], out[1], out[2]}, conflicts, nil
}

// settle gives both sides the same value in each field that has a right answer even when both have changed it.
func settle(base, ours, theirs *events.Record) {
	count := countUpdates(base, ours, theirs)
	changes := mergeSets(base.Changes, ours.Changes, theirs.Changes)
	slices.SortStableFunc(changes, func(a, b events.Change) int { return compareTimes(a.Date, b.Date) })
	later := slices.MaxFunc([]*events.Record{ours, theirs}, func(a, b *events.Record) int { return compareTimes(a.UpdatedAt, b.UpdatedAt) })
	updated := later.UpdatedAt
	tags := mergeSets(base.Topics(), ours.Topics(), theirs.Topics())
	if len(tags) == 0 {
		tags = later.Tags
	} else if slices.IsSorted(ours.Tags) && slices.IsSorted(theirs.Tags) {
		slices.Sort(tags)
	}
	files := mergeSets(base.RelatedFiles, ours.RelatedFiles, theirs.RelatedFiles)
	bothMoved := ours.Status == theirs.Status && ours.Status != base.Status

	for _, r := range []*events.Record{ours, theirs} {
		r.UpdatedAt, r.TimesUpdated, r.Changes = updated, count, changes[max(0, len(changes)-maxChanges):]
		r.Tags, r.RelatedFiles = tags, files
		if bothMoved { // The history keeps both reasons.
			r.RetiredAt, r.RetiredReason, r.ArchivedAt, r.ArchivedReason = later.RetiredAt, later.RetiredReason, later.ArchivedAt, later.ArchivedReason
		}
	}
}

// countUpdates adds up the updates of both sides, unless one side's history shows that it has those of the other,
// as after a cherry-pick or a squash merge.
func countUpdates(base, ours, theirs *events.Record) int {
	most := max(ours.TimesUpdated, theirs.TimesUpdated)
	includes := func(a, b *events.Record) bool {
		return len(b.Changes) > 0 && encode(b.Changes) != encode(base.Changes) && setOf(a.Changes)[encode(b.Changes[len(b.Changes)-1])]
	}
	if includes(ours, theirs) || includes(theirs, ours) {
		return most
	}
	return max(most, ours.TimesUpdated+theirs.TimesUpdated-base.TimesUpdated)
}

// compareTimes takes a time that cannot be read for the earliest.
func compareTimes(a, b string) int {
	first, _ := time.Parse(time.RFC3339, a)
	second, _ := time.Parse(time.RFC3339, b)
	return first.Compare(second)
}

// mergeSets returns what either side has added to a list, and what neither has removed. Ours come first.
func mergeSets[T any](base, ours, theirs []T) []T {
	inBase, inOurs, inTheirs := setOf(base), setOf(ours), setOf(theirs)
	removed := func(item T) bool { return inBase[encode(item)] && !inTheirs[encode(item)] }
	merged := slices.DeleteFunc(slices.Clone(ours), removed)
	for _, item := range theirs {
		if key := encode(item); !inBase[key] && !inOurs[key] {
			merged = append(merged, item)
		}
	}
	return merged
}

func setOf[T any](items []T) map[string]bool {
	set := map[string]bool{}
	for _, item := range items {
		set[encode(item)] = true
	}
	return set
}

func encode[T any](item T) string {
	data, _ := json.Marshal(item) // It has been parsed from JSON.
	return string(data)
}

// mergeValues keeps the three values of a field that is in conflict. A nil value is a field that is not set.
func mergeValues(v Versions[json.RawMessage], field string) (_ Versions[json.RawMessage], conflicts []string) {
	switch {
	case bytes.Equal(v.Base, v.Theirs), bytes.Equal(v.Ours, v.Theirs):
		return Versions[json.RawMessage]{v.Ours, v.Ours, v.Ours}, nil
	case bytes.Equal(v.Base, v.Ours):
		return Versions[json.RawMessage]{v.Theirs, v.Theirs, v.Theirs}, nil
	case isObject(v.Base) && isObject(v.Ours) && isObject(v.Theirs):
		return mergeObjects(v, field+".")
	}
	return v, []string{field}
}

func isObject(value json.RawMessage) bool { return bytes.HasPrefix(value, []byte("{")) }

func mergeObjects(v Versions[json.RawMessage], prefix string) (_ Versions[json.RawMessage], conflicts []string) {
	var keys []string
	var values [3]map[string]json.RawMessage
	for i, object := range []json.RawMessage{v.Base, v.Ours, v.Theirs} {
		members, _ := jsondoc.Members(object) // A record has encoded it.
		values[i] = map[string]json.RawMessage{}
		for _, m := range members {
			keys, values[i][m.Key] = append(keys, m.Key), m.Value
		}
	}
	slices.Sort(keys)

	var members [3][]jsondoc.Member
	for _, key := range slices.Compact(keys) {
		merged, fields := mergeValues(Versions[json.RawMessage]{values[0][key], values[1][key], values[2][key]}, prefix+key)
		conflicts = append(conflicts, fields...)
		for i, value := range []json.RawMessage{merged.Base, merged.Ours, merged.Theirs} {
			if value != nil {
				members[i] = append(members[i], jsondoc.Member{Key: key, Value: value})
			}
		}
	}
	return Versions[json.RawMessage]{jsondoc.Object(members[0]), jsondoc.Object(members[1]), jsondoc.Object(members[2])}, conflicts
}
