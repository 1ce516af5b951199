package events

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"daybook/internal/lib/jsondoc"
)

// Update revises m to say what wanted says, within the write rules:
//
//   - Its id, category, status, creation time and earlier history stay.
//   - Tags only grow, until all 12 are taken and new ones have to replace old ones.
//   - A related file is only dropped once gone reports that it no longer exists.
//
// It returns ErrUnchanged if that leaves nothing to do.
func (c Command) Update(m *Memory, wanted *Record, gone func(path string) bool) (Event, error) {
	tags, err := mergeTags(m.Record.Tags, wanted.Tags)
	if err != nil {
		return Event{}, err
	}
	return c.update(m, wanted, tags, mergeFiles(m.Record.RelatedFiles, wanted.RelatedFiles, gone))
}

// Edit is Update for a person who sees the whole record: m gets exactly the tags and related files of wanted.
func (c Command) Edit(m *Memory, wanted *Record) (Event, error) {
	tags := tagSet(wanted.Tags)
	if slices.Equal(tags, tagSet(m.Record.Tags)) {
		tags = m.Record.Tags
	}
	if err := checkTags(tags); err != nil {
		return Event{}, err
	}
	return c.update(m, wanted, tags, wanted.RelatedFiles)
}

func (c Command) update(m *Memory, wanted *Record, tags, files []string) (Event, error) {
	if m.Cleaned() {
		return Event{}, m.Inactive()
	}
	old, r := m.Record, m.Record.Clone()
	r.Title, r.Confidence, r.Content = wanted.Title, wanted.Confidence, wanted.Content
	r.Tags, r.RelatedFiles = tags, files
	if r.Title != old.Title {
		if err := r.tidyTitle(); err != nil {
			return Event{}, err
		}
	}

	now := c.Now.stamp()
	changes := differences(old, r, now)
	if len(changes) == 0 {
		return Event{}, ErrUnchanged
	}
	if summary := cmp.Or(c.Reason, newSummary(old, wanted)); summary != "" {
		changes = slices.Insert(changes, 0, Change{Date: now, Summary: summary})
	}
	r.UpdatedAt = now
	r.TimesUpdated++
	r.logChanges(changes...)
	if len(r.JSON()) > MaxRecordBytes {
		return Event{}, ErrTooLarge
	}
	return c.revise(m, MemoryUpdated, r), nil
}

// Overlaid returns a copy of r with newer's title, and with each field of content that newer does not leave
// Unstated. Tags and files are newer's, for Update to merge.
func (r *Record) Overlaid(newer *Record) *Record {
	next := r.Clone()
	next.Title, next.Tags, next.RelatedFiles = newer.Title, newer.Tags, newer.RelatedFiles
	next.Confidence, next.Changes = cmp.Or(newer.Confidence, r.Confidence), newer.Changes
	stated := slices.DeleteFunc(contentMembers(newer), func(m jsondoc.Member) bool {
		return bytes.Equal(m.Value, rawJSON(Unstated)) || bytes.Equal(m.Value, rawJSON([]string{Unstated}))
	})
	_ = parseFields(next.Content.fields(), stated, true) // they come from valid content
	return next
}

func mergeTags(old, wanted []string) ([]string, error) {
	have, wanted := tagSet(old), tagSet(wanted)
	all := tagSet(slices.Concat(have, wanted))
	switch {
	case slices.Equal(all, have):
		return old, nil
	case len(all) <= maxTags:
		return all, nil
	case len(wanted) == maxTags:
		return wanted, nil
	}
	return nil, &FieldError{"tags", fmt.Sprintf("would be %d, and the limit is %d; list the %[2]d to keep", len(all), maxTags)}
}

func mergeFiles(old, wanted []string, gone func(string) bool) []string {
	files := slices.DeleteFunc(slices.Clone(old), func(path string) bool {
		return !slices.Contains(wanted, path) && gone(path)
	})
	for _, path := range wanted {
		if !slices.Contains(files, path) {
			files = append(files, path)
		}
	}
	return files
}

// newSummary returns the last line that the author of wanted added to the history, if any.
func newSummary(old, wanted *Record) string {
	for _, c := range slices.Backward(wanted.Changes) {
		if !slices.ContainsFunc(old.Changes, func(o Change) bool { return o.Date == c.Date && o.Summary == c.Summary }) {
			return c.Summary
		}
	}
	return ""
}

// differences returns a line of history for each field that an update changes.
func differences(old, next *Record, date string) []Change {
	const longestValue = 600 // longer ones are left to the journal, so that 50 lines stay small
	var changes []Change
	for _, d := range Compare(old, next) {
		if len(d.Old) > longestValue || len(d.New) > longestValue {
			d.Old, d.New = nil, nil
		}
		changes = append(changes, Change{date, d.Field + " changed", d.Field, d.Old, d.New})
	}
	return changes
}

func contentMembers(r *Record) []jsondoc.Member {
	members, _ := jsondoc.Members(rawJSON(r.Content)) // content always encodes as an object
	return members
}

func orNull(raw json.RawMessage) json.RawMessage {
	if raw == nil {
		return json.RawMessage("null")
	}
	return raw
}
