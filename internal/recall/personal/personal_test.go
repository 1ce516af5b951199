package personal

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/recall/rank"
	"daybook/internal/recall/vectors"
	"daybook/projections/state"
)

func preferences(tb testing.TB, sentences ...string) *state.State {
	var memories []*events.Memory
	for _, sentence := range sentences {
		r, err := events.FromSentence(events.CategoryPreference, sentence)
		require.NoError(tb, err)
		e := events.Command{Origin: events.Origin{Branch: "elsewhere"}}.Create(r, r.Slug(len(memories)+1), events.Notes{})
		e.Lamport = 1
		memories = append(memories, events.Apply(nil, &e))
	}
	return state.Of(0, memories)
}

// rankerOf returns the ranker of a project, whose user has the personal store at root.
func rankerOf(tb testing.TB, project *state.State, root string) rank.Ranker {
	l := frozen{project}
	return rank.Ranker{Ledger: l, Vectors: vectors.New(nil, tb.TempDir(), "", slog.Default()), Personal: NewReader(root).Ranker}
}

func ask(tb testing.TB, r rank.Ranker, text string) []rank.Match {
	return r.Retrieve(tb.Context(), rank.Query{Text: text, Limit: 3, Keep: (*events.Memory).Active}).Matches
}

func TestAReaderFollowsTheBulletin(t *testing.T) {
	root := t.TempDir()
	r := rankerOf(t, preferences(t), root)
	assert.Empty(t, ask(t, r, "kubectl"))

	require.NoError(t, BulletinOf(preferences(t, "Ask before running kubectl"), 0).Publish(root))
	found := ask(t, r, "kubectl")
	require.Len(t, found, 1)
	assert.True(t, found[0].Personal)
	assert.Zero(t, found[0].Origin)
	assert.Len(t, ask(t, r, strings.Repeat("é ", 5000)+"now use kubectl"), 1, "the end of a long prompt counts")

	require.NoError(t, Withdraw(root))
	assert.Empty(t, ask(t, r, "kubectl"))
}

func TestTheProjectsRuleRanksAboveABetterPersonalMatch(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, BulletinOf(preferences(t, "Install lodash with yarn"), 0).Publish(root))
	found := ask(t, rankerOf(t, preferences(t, "Install lodash with pnpm"), root), "install lodash with yarn")
	require.Len(t, found, 2)
	assert.False(t, found[0].Personal)
	assert.Less(t, found[0].Score, found[1].Score)
}

func TestADamagedBulletinIsLostButAMissingStoreIsNot(t *testing.T) {
	root := t.TempDir()
	r := NewReader(root)
	assert.False(t, r.Lost())
	require.NoError(t, os.MkdirAll(filepath.Join(root, "journal", "store"), 0o700))
	require.NoError(t, BulletinOf(preferences(t, "Answer in English"), 0).Publish(root))
	assert.False(t, r.Lost())
	require.NoError(t, os.Truncate(bulletinPath(root), 40))
	assert.True(t, r.Lost())
	assert.Nil(t, r.Ranker())
}

func TestTheInboxKeepsWhatWasNotTakenAndHasALimit(t *testing.T) {
	root := t.TempDir()
	record, err := events.FromSentence(events.CategoryPreference, "Answer in English")
	require.NoError(t, err)
	for range MostWaiting {
		require.NoError(t, Propose(root, "", "a", events.Draft{Record: record}))
	}
	require.ErrorIs(t, Propose(root, "", "a", events.Draft{Record: record}), ErrFull)
	require.ErrorIs(t, TakeProposals(root, func(Proposal) error { return os.ErrClosed }), os.ErrClosed)
	assert.Len(t, NewReader(root).Waiting(), MostWaiting)
	require.NoError(t, TakeProposals(root, func(Proposal) error { return nil }))
	assert.Empty(t, NewReader(root).Waiting())
}

// BenchmarkPrompt times what a personal store adds to a prompt: the project has no memories of its own.
func BenchmarkPrompt(b *testing.B) {
	words := strings.Fields("test commit deploy cache queue client retry config index build review branch lint format worker timeout docs")
	prompts := map[string]string{
		"short": "add a retry with backoff to the queue client",
		"long":  strings.Repeat("most of the time of the index build goes to reading the config file again for every request. ", 20),
	}
	for _, size := range []int{0, 100, 1000} {
		root := b.TempDir()
		var sentences []string
		for i := range size {
			sentences = append(sentences, fmt.Sprintf("Always %s the %s before a %s, rule%d", words[i%17], words[i%13], words[i%7], i))
		}
		if size > 0 {
			require.NoError(b, BulletinOf(preferences(b, sentences...), 0).Publish(root))
		}
		r, reader := rankerOf(b, preferences(b), root), NewReader(root)
		for _, name := range []string{"short", "long"} {
			b.Run(fmt.Sprintf("%d/%s", size, name), func(b *testing.B) {
				ask(b, r, prompts[name])
				reader.Waiting()
				for b.Loop() {
					ask(b, r, prompts[name])
					reader.Waiting()
				}
			})
		}
	}
}
