package state

import "daybook/events"

// keptReceipts bounds how many requests can come between a request and its retry. A client retries
// as soon as a service is back, so the real number is that of the clients running at once.
const keptReceipts = 4096

// receipts maps the latest requests to the events that are their outcomes.
type receipts struct {
	Outcomes map[events.ID]uint64 `json:"outcomes"`
	Order    []events.ID          `json:"order"` // oldest first
}

func (r *receipts) add(request events.ID, outcome uint64) {
	if r.Outcomes == nil {
		r.Outcomes = map[events.ID]uint64{}
	}
	if _, ok := r.Outcomes[request]; !ok {
		r.Order = append(r.Order, request)
	}
	r.Outcomes[request] = outcome
	if len(r.Order) > keptReceipts {
		delete(r.Outcomes, r.Order[0])
		r.Order = r.Order[1:]
	}
}

// Outcome returns the sequence number of the event that a recent request resulted in: the event with that id
// itself or, for a proposal, its answer. It is how a retried write is applied once.
func (s *State) Outcome(request events.ID) (seq uint64, ok bool) {
	seq, ok = s.facts.Receipts.Outcomes[request]
	return seq, ok
}
