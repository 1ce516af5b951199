package rank_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/recall/rank"
	"daybook/internal/recall/vectors"
	"daybook/projections/state"
)

// fixed is a ledger that never changes.
type fixed struct{ state *state.State }

func (f fixed) Read(read func(*state.State)) { read(f.state) }

func (fixed) Await(ctx context.Context, _ func(*state.State) bool) error {
	<-ctx.Done()
	return ctx.Err()
}

type store struct {
	rank.Ranker
	t *testing.T
}

// newStore has a decision for each sentence.
func newStore(t *testing.T, modelPath string, sentences ...string) store {
	t.Helper()
	var memories []*events.Memory
	for i, text := range sentences {
		record, err := events.FromSentence(events.CategoryDecision, text)
		require.NoError(t, err)
		require.NoError(t, record.Tidy())
		e := events.Command{}.Create(record, fmt.Sprintf("m%03d", i), events.Notes{})
		e.Lamport = 1
		memories = append(memories, events.Apply(nil, &e))
	}
	ledger := fixed{state.Of(1, memories)}
	v := vectors.New(ledger, t.TempDir(), modelPath, slog.Default())
	t.Cleanup(v.Close)
	require.NoError(t, v.CatchUp(t.Context(), func(string, int, int) {}))
	return store{rank.Ranker{Ledger: ledger, Vectors: v}, t}
}

func (s store) retrieve(prompt, conversation string) rank.Result {
	q := rank.Query{Text: prompt, Limit: 3, Keep: (*events.Memory).Active}
	if conversation != "" {
		q.Topic = s.Read(s.t.Context(), conversation, q.Keep)
	}
	return s.Retrieve(s.t.Context(), q)
}

// best returns the title of the first memory that a prompt recalls, or "".
func (s store) best(prompt, conversation string) string {
	if found := s.retrieve(prompt, conversation); found.Gate.Open() {
		return found.Matches[0].Record.Title
	}
	return ""
}

const (
	postgres = "Use PostgreSQL for the orders database because we need transactions"
	gofmt    = "ALWAYS run gofmt before committing"
	buckets  = "Encrypt every S3 bucket with the shared KMS key"
	kafka    = "Invoices are queued in Kafka, partitioned by customer"
)

func TestOneSentenceIsEnoughInAnyScript(t *testing.T) { checkScripts(t, "") }

func checkScripts(t *testing.T, modelPath string) {
	for _, c := range []struct {
		memory          string
		recalls, silent []string
	}{
		{postgres, []string{"which database do we use for orders?", "why postgres?"}, []string{"write a haiku about autumn", "run the tests", "", "?!", "\xff\xfe"}},
		{gofmt, []string{"commit this", "run gofmt"}, []string{"thanks", "what time is it in Oslo?"}},
		{"The engine is written in C++", []string{"why c++?"}, []string{"go ahead"}},
		{"Les données des clients restent hébergées à Zürich", []string{"ou sont hebergees les donnees ?"}, []string{"hello"}},
		{"Заказы хранятся в базе данных Postgres", []string{"где мы храним заказ?"}, []string{"какая в Москве погода?"}},
		{"订单数据库使用事务来保证库存一致", []string{"订单", "库存怎么处理？"}, []string{"今天的天气怎么样？", "请使用中文写一首诗"}},
		{"注文の決済はキャッシュサーバーを経由しません", []string{"決済", "キャッシュは使いますか"}, []string{"今日は雨が降りません"}},
		{"배송 알림은 카카오톡으로 먼저 보낸다", []string{"알림을 어떻게 보내나요?"}, []string{"오늘 날씨는 어때요?"}},
	} {
		s := newStore(t, modelPath, c.memory)
		for _, prompt := range c.recalls {
			assert.NotEmpty(t, s.best(prompt, ""), "%q: %+v", prompt, s.retrieve(prompt, "").Gate)
		}
		for _, prompt := range c.silent {
			assert.Empty(t, s.best(prompt, ""), "%q: %+v", prompt, s.retrieve(prompt, "").Gate)
		}
	}
}

func TestSeveralGoodMatchesAreNoReasonForSilence(t *testing.T) {
	for _, n := range []int{3, 12} {
		sentences := []string{postgres, gofmt, buckets, kafka}
		for i := range n {
			sentences = append(sentences, fmt.Sprintf("Run the package tests with runner%d", i))
		}
		found := newStore(t, "", sentences...).retrieve("run the package tests", "")
		require.True(t, found.Gate.Open(), "%d: %+v", n, found.Gate)
		for _, m := range found.Matches {
			assert.Contains(t, m.Record.Title, "package tests")
		}
	}
}

func TestATypoInAWordOfTheStoreIsForgiven(t *testing.T) {
	s := newStore(t, "", postgres, gofmt, buckets, kafka)
	for typed, meant := range map[string]string{
		"where are inovices sent?":  "where are invoices sent?",
		"Enrcypt the bucket":        "encrypt the bucket",
		"do we need transacions":    "do we need transactions",
		"for each custoner":         "for each customer",
		"see inovices.go, a packet": "see inovices.go, a packet",
	} {
		assert.Equal(t, meant, s.retrieve(typed, "").Text)
	}
	assert.Equal(t, kafka, s.best("where are inovices?", ""))
}

func TestTheTopicCountsForAShortPromptOnly(t *testing.T) {
	const proposal = "I would create an S3 bucket for the logs and encrypt it with a new KMS key."
	s := newStore(t, "", postgres, gofmt, buckets, kafka)
	assert.Empty(t, s.best("ok do it", ""))
	assert.Equal(t, buckets, s.best("ok do it", proposal))
	assert.Empty(t, s.best("forget that and draw a logo: green waves, a small boat, two gulls and a lighthouse in thick fog", proposal))
	assert.InDelta(t, s.retrieve("commit this", "").Matches[0].Score, s.retrieve("commit this", "It is sunny.").Matches[0].Score, 1e-9,
		"a prompt that begins something new loses nothing")
}

func TestTheQuestionAfterAHugePasteIsFound(t *testing.T) {
	s := newStore(t, "", postgres, gofmt, buckets, kafka)
	assert.Equal(t, kafka, s.best(strings.Repeat("INFO heartbeat ok\n", 100_000)+"why are invoices in Kafka?", ""))
}
