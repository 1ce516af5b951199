package journal

import "context"

// Holds reports whether the journal once had the given head, so that what was derived from it then
// is still good.
func (j *Journal) Holds(ctx context.Context, head Head) bool {
	if now := j.Head(); head.Seq >= now.Seq || head.Seq == 0 {
		return head == now || head == Head{}
	}
	entry, err := j.stream.get(ctx, head.Seq)
	return err == nil && entry.head() == head
}
