package journal

import "context"

// Stale is the earlier name of NeedsReopen.
//
// Deprecated: Use [Journal.NeedsReopen].
func (j *Journal) Stale() error { return j.NeedsReopen() }

// Disown is the earlier name of ResetDeviceID.
//
// Deprecated: Use [Journal.ResetDeviceID].
func (j *Journal) Disown() error { return j.ResetDeviceID() }

// Rehearse is the earlier name of PlanRecovery.
//
// Deprecated: Use [Journal.PlanRecovery].
func (j *Journal) Rehearse(ctx context.Context, r Recovery) (Head, error) {
	return j.PlanRecovery(ctx, r)
}
