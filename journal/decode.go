package journal

import (
	"iter"
	"runtime"

	"daybook/journal/internal/compact"
)

// decodeBatch is how many entries one goroutine decodes.
const decodeBatch = 128

// A decodedBatch is consecutive events, and the error that follows them, if any.
type decodedBatch struct {
	events []compact.Partial
	err    error
}

// decoded opens entries in order, up to the first error. Decoding costs more than reading, so a few
// batches are decoded ahead on other cores.
func decoded(entries iter.Seq2[numberedEntry, error]) iter.Seq2[compact.Partial, error] {
	return func(yield func(compact.Partial, error) bool) {
		var ahead []<-chan decodedBatch
		drain := func(keep int) bool {
			for ; len(ahead) > keep; ahead = ahead[1:] {
				r := <-ahead[0]
				for _, e := range r.events {
					if !yield(e, nil) {
						return false
					}
				}
				if r.err != nil {
					yield(compact.Partial{}, r.err)
					return false
				}
			}
			return true
		}

		var batch []numberedEntry
		var failed error
		for entry, err := range entries {
			if failed = err; failed != nil {
				break
			}
			if batch = append(batch, entry); len(batch) == decodeBatch {
				if ahead, batch = append(ahead, decode(batch, nil)), nil; !drain(runtime.GOMAXPROCS(0)) {
					return
				}
			}
		}
		ahead = append(ahead, decode(batch, failed))
		drain(0)
	}
}

// decode opens a batch in the background. after is the read error that followed the batch, or nil.
func decode(batch []numberedEntry, after error) <-chan decodedBatch {
	done := make(chan decodedBatch, 1)
	go func() {
		r := decodedBatch{make([]compact.Partial, 0, len(batch)), after}
		for _, entry := range batch {
			e, err := entry.open()
			if err != nil {
				r.err = err
				break
			}
			r.events = append(r.events, e)
		}
		done <- r
	}()
	return done
}
