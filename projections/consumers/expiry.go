package consumers

import (
	"time"

	"daybook/events"
	"daybook/projections/state"
)

const ruleExpires events.Rule = "expires"

// retireExpired returns the retirements of the constraints that have expired. It spares one that someone brought
// back after that, and one that a teammate wrote, which their device retires. Recall passes over both.
func retireExpired(s *state.State, cmd events.Command) (plan []events.Event) {
	var expired []*events.Memory
	for m := range s.In(events.CategoryConstraint) {
		if m.Active() && !m.Head.Pulled && state.Expired(m.Record, cmd.Now.Time().Local()) && !revivedWhenExpired(m) {
			expired = append(expired, m)
		}
	}
	sortOldestFirst(expired)
	for _, m := range expired {
		retire := cmd
		retire.Rule, retire.Cause, retire.Reason = ruleExpires, m.Head.Ref, "it has expired"
		retire.Now = min(cmd.Now, retirementStamp(m.Record))
		e, _ := retire.Move(m, events.MemoryRetired) // it is active
		e.Time = cmd.Now
		plan = append(plan, withLowestLamport(e, m))
	}
	return plan
}

func revivedWhenExpired(m *events.Memory) bool {
	return m.Entered.Type != events.MemoryCreated && state.Expired(m.Record, m.Entered.Time.Time().Local())
}

// retirementStamp returns the time that an expired record gives for its retirement. It depends on the record
// alone, so that clones which share the file through git each write the same bytes, and those merge.
func retirementStamp(r *events.Record) events.Instant {
	expiry, _ := state.Expiry(r, time.UTC)
	updated, _ := time.Parse(time.RFC3339, r.UpdatedAt)
	return max(events.At(expiry), events.At(updated))
}
