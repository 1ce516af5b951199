package ops

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/journal"
	"daybook/projections/views"
)

func (s *Server) verify(ctx context.Context, r api.VerifyRequest) (result api.Verified, err error) {
	hash, err := hex.DecodeString(strings.TrimSpace(r.Head))
	if err != nil || r.Head != "" && len(hash) != len(events.Hash{}) {
		return result, errors.New(`--head should be the 64 hexadecimal digits that "daybook verify" prints`)
	}
	if err := onlyPerson(r.Caller, "salvage"); err != nil && r.Salvage {
		return result, err
	}
	report, err := s.journal.Verify(ctx)
	if err != nil {
		return result, err
	}
	readOnly := s.journal.ReadOnly()
	sound := len(report.Faults) == 0 && readOnly == nil
	repair := r.Repair || r.Salvage
	if repair && !sound && s.opened.Request != r.Caller.Request {
		return result, s.reopen(OpenOptions{
			Request: r.Caller.Request, Thorough: true, Recovery: journal.Recovery{Salvage: r.Salvage, By: s.ledger.As(r.Caller.Actor).Actor},
		})
	}
	if repair && sound {
		if err := s.ledger.Replay(ctx); err != nil {
			return result, err
		}
	}

	result = api.Verified{Seq: report.Head.Seq, Head: report.Head.Hash.String(), Faults: []api.Fault{}, Repaired: s.journal.Repaired()}
	for _, fault := range report.Faults {
		result.Faults = append(result.Faults, api.Fault(fault))
	}
	if readOnly != nil {
		result.ReadOnly = readOnly.Error()
	}
	if sound { // else a replay would meet the damage, and have it repaired unasked
		result.Drift, err = s.ledger.Check(ctx)
		if err != nil {
			return result, err
		}
	}
	result.Drift = append(make([]views.Problem, 0), result.Drift...)
	result.OK = sound && len(result.Drift) == 0
	if r.Head != "" && sound {
		head, found, err := s.journal.Find(ctx, events.Hash(hash))
		result.OK = result.OK && found
		if found {
			result.HeadSeq = &head.Seq
		}
		return result, err
	}
	return result, nil
}

// StartFullCheck compares all copies of the journal in the background, which a start has no time for.
// Damage is repaired by opening the journal again.
func (s *Server) StartFullCheck(ctx context.Context) {
	s.spawn(ctx, "full check", func() { s.checkCopies(ctx) })
}

func (s *Server) checkCopies(ctx context.Context) {
	if s.opened.Thorough || s.journal.ReadOnly() != nil {
		return
	}
	// The check makes much garbage and is in no hurry, so it is collected early and given back.
	defer debug.FreeOSMemory()
	defer debug.SetGCPercent(debug.SetGCPercent(20))
	report, err := s.journal.Verify(ctx)
	_, behind := s.journal.Backup()
	if err == nil && slices.ContainsFunc(report.Faults, func(f journal.Fault) bool { return f.Copy == journal.CopyStream || behind == nil }) {
		s.log.Error("the full check found damage", "faults", report.Faults)
		s.process.Reopen(OpenOptions{Thorough: true})
	}
}

func (s *Server) backup(ctx context.Context, r api.BackupRequest) (api.Backed, error) {
	head, err := s.journal.Export(ctx, r.Path)
	return api.Backed{Path: r.Path, Seq: head.Seq, Head: head.Hash.String()}, err
}

func (s *Server) recover(ctx context.Context, r api.RecoverRequest) (result api.Recovered, err error) {
	if err := onlyPerson(r.Caller, "recover a backup"); err != nil {
		return result, err
	}
	before := s.journal.Head()
	result = api.Recovered{Changed: s.opened.Request == r.Caller.Request, Seq: before.Seq, Head: before.Hash.String()}
	if result.Changed {
		return result, cmp.Or(s.journal.ReadOnly(), s.ledger.Replay(ctx))
	}
	recovery := journal.Recovery{Recover: r.Path, Salvage: r.Salvage, By: s.ledger.As(r.Caller.Actor).Actor}
	after, err := s.journal.PlanRecovery(ctx, recovery)
	if errors.Is(err, journal.ErrOtherEvents) {
		recovery.Replace = r.Replace || s.onlyAdopted(ctx)
		if !recovery.Replace {
			return result, fmt.Errorf("%w; --replace sets the journal aside and recovers anyway", err)
		}
		after, err = s.journal.PlanRecovery(ctx, recovery)
	}
	if err != nil || s.journal.Holds(ctx, after) && s.journal.ReadOnly() == nil {
		return result, err
	}
	return result, s.reopen(OpenOptions{Request: r.Caller.Request, Recovery: recovery})
}

// onlyAdopted reports whether the journal knows nothing that the files do not, as after a fresh clone.
func (s *Server) onlyAdopted(ctx context.Context) bool {
	for e, err := range s.journal.Read(ctx, 1) {
		adopted := e.Actor.Kind == events.ActorFile && e.Type == events.MemoryCreated
		if limited := e.Actor.Kind == events.ActorConsumer && e.Actor.Name == s.enforce.Name(); err != nil || !adopted && !limited {
			return false
		}
	}
	return true
}
