package journal

import "context"

// Holds reports whether the given head is part of the journal's history. If so, a snapshot or a cursor that
// was made at that head is still valid.
func (j *Journal) Holds(ctx context.Context, head Head) bool {
	if now := j.Head(); head.Seq >= now.Seq || head.Seq == 0 {
		return head == now || head == Head{}
	}
	entry, err := j.stream.get(ctx, head.Seq)
	return err == nil && entry.head() == head
}
