package events

import (
	"fmt"

	"daybook/internal/lib/jsondoc"
)

// MaxRecordBytes limits what a record says. A stored record can be larger, because daybook adds to it and indents it,
// and so can its file. These limits make sure that daybook reads every file that it writes.
const (
	// maxStoredBytes limits a whole record, as indented JSON.
	maxStoredBytes = 2 * MaxRecordBytes
	// bookkeepingBytes is more than an id, the times, a reason and the newest change can add.
	bookkeepingBytes = 16 << 10
	// maxViewBytes limits a file, which git or an editor may have given other line ends or another encoding.
	maxViewBytes = 2 * maxStoredBytes
	// emptyFieldBytes is more than the fields take that a file may leave out, and that are always encoded.
	emptyFieldBytes = 256
	// smallFile is too few bytes to pass any limit, however they are escaped and indented.
	smallFile = 4 << 10
)

// ErrTooLarge is returned for a record of more than MaxRecordBytes.
var ErrTooLarge = fmt.Errorf("the record is larger than the limit of %d KiB", MaxRecordBytes>>10)

// withoutBookkeeping returns r without the fields that change when it is stored, retired or restored.
func (r *Record) withoutBookkeeping() *Record {
	return &Record{Title: r.Title, Tags: r.withDefaults("", "").Tags, RelatedFiles: r.RelatedFiles, Confidence: r.Confidence, Content: r.Content}
}

// checkSize returns ErrTooLarge unless r can be stored. A record that passes still does after any change of status.
func (r *Record) checkSize() error {
	whole := len(r.JSON())
	if whole <= MaxRecordBytes {
		return nil
	}
	said := r.withoutBookkeeping()
	compact, _ := jsondoc.Line(said) // It encodes, since r does.
	if whole > maxStoredBytes || len(compact) > MaxRecordBytes+emptyFieldBytes || len(said.JSON()) > maxStoredBytes-bookkeepingBytes {
		return ErrTooLarge
	}
	return nil
}
