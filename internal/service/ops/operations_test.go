package ops

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/projections/state"
)

func TestASaveThatIsSentAgainIsAppliedOnce(t *testing.T) {
	f := newFixture(t)
	request := decision("We keep orders in Postgres")
	first := must(f, api.Save, request)
	assert.Equal(t, api.StatusCreated, first.Status)
	f.restart(OpenOptions{})
	assert.Equal(t, first, must(f, api.Save, request))
	assert.Len(t, must(f, api.List, api.Selection{}), 1)
}

func TestADryRunForetellsAnImportAndWritesNothing(t *testing.T) {
	f := newFixture(t)
	record, err := events.FromSentence(events.CategoryDecision, "We keep orders in Postgres")
	require.NoError(t, err)
	request := api.ImportRequest{Caller: user(), DryRun: true, Last: true, Items: []api.Portable{
		{Record: record, Notes: events.Notes{Source: "a.md"}}, {Record: record, Notes: events.Notes{Source: "b.md"}},
	}}
	foretold := must(f, api.Import, request)
	assert.Equal(t, api.StatusCreated, foretold[0].Status)
	assert.Zero(t, f.journal.Head().Seq)

	request.Caller, request.DryRun = user(), false
	assert.Equal(t, foretold, must(f, api.Import, request))
}

func TestAfterAnErasureOnlyTheNextServerAnswers(t *testing.T) {
	f := newFixture(t)
	saved := must(f, api.Save, decision("We keep orders in Postgres"))
	erased := must(f, api.Erase, api.EraseRequest{Caller: user(), ID: saved.ID})
	assert.Equal(t, []string{saved.ID}, erased.Memories)
	next := <-f.reopens
	_, err := try(f, api.List, api.Selection{})
	require.ErrorIs(t, err, context.Canceled)

	f.restart(next)
	assert.Empty(t, must(f, api.List, api.Selection{}))
}

func TestAnOperationThatPanicsFailsAlone(t *testing.T) {
	f := newFixture(t)
	f.byName["faulty"] = func(ctx context.Context, _ []byte) ([]byte, error) {
		_, err := f.ledger.Write(ctx, func(*state.State) ([]events.Event, error) { panic("bug") })
		return nil, err
	}
	_, err := f.Perform(t.Context(), "faulty", nil, func(string) {})
	require.ErrorContains(t, err, "internal error; see ")
	assert.Equal(t, api.StatusCreated, must(f, api.Save, decision("We keep orders in Postgres")).Status)
}

func TestAWorkerThatKeepsPanickingIsParked(t *testing.T) {
	f := newFixture(t)
	var faulty, flaky atomic.Int32
	f.spawn(t.Context(), "faulty", func() { faulty.Add(1); panic("bug") })
	f.spawn(t.Context(), "flaky", func() {
		if flaky.Add(1) == 1 {
			panic("bug")
		}
	})
	f.restart(OpenOptions{})
	assert.EqualValues(t, workerAttempts, faulty.Load())
	assert.EqualValues(t, 2, flaky.Load())
	told := f.notices.Take(9)
	require.Len(t, told, 1)
	assert.Contains(t, told[0], "(faulty) has stopped")
}

// A panicker is a consumer that panics at the first event that it is given.
type panicker struct {
	handled, parked chan uint64
	first           uint64
}

func (*panicker) Name() string         { return "panicker" }
func (*panicker) Types() []events.Type { return []events.Type{events.MemoryCreated} }

func (p *panicker) Handle(_ context.Context, batch []events.Event) error {
	if p.first == 0 || p.first == batch[0].Seq {
		p.first = batch[0].Seq
		panic("bug")
	}
	p.handled <- batch[0].Seq
	return nil
}

func (p *panicker) Park(_ context.Context, e events.Event, _ error) error {
	p.parked <- e.Seq
	return nil
}

func TestAConsumerParksAnEventThatMakesItPanic(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p := &panicker{handled: make(chan uint64, 1), parked: make(chan uint64, 1)}
	require.NoError(t, f.consume(ctx, p, 1))
	bad := must(f, api.Save, decision("We keep orders in Postgres"))
	good := must(f, api.Save, decision("Releases ship on Tuesdays"))
	assert.Equal(t, bad.Seq, <-p.parked)
	assert.Equal(t, good.Seq, <-p.handled)
	status := must(f, api.Report, api.None{})
	assert.Contains(t, status.Consumers[len(status.Consumers)-1].Error, "internal error: bug")
}
