package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/projections/search"
)

type rate struct{ yes, all int }

func (r *rate) add(yes bool) {
	r.all++
	if yes {
		r.yes++
	}
}

func (r *rate) value() float64 { return float64(r.yes) / float64(r.all) }

func TestRecallRates(t *testing.T) {
	set := loadLabelled(t)
	for _, tc := range []struct {
		size, filler  int
		hits, silence float64
	}{
		{size: 1, hits: 0.85, silence: 0.98},
		{size: 3, hits: 0.85, silence: 0.97},
		{size: 10, hits: 0.85, silence: 0.95},
		{size: 30, hits: 0.8, silence: 0.92},
		{size: 30, filler: 2000, hits: 0.75, silence: 0.92},
	} {
		t.Run(fmt.Sprintf("%d memories and %d of filler", tc.size, tc.filler), func(t *testing.T) {
			var hits, unrelated, chatter rate
			for memories := range slices.Chunk(set.Memories, tc.size) {
				x := newProse().fill(storeOf(memories), tc.filler)
				for _, m := range memories {
					for _, prompt := range m.Prompts {
						hits.add(slices.Contains(ids(x.Recall(prompt, 3, nil)), m.ID))
					}
				}
				for _, prompt := range set.Unrelated {
					unrelated.add(x.Recall(prompt, 3, nil) == nil)
				}
				for _, prompt := range set.Chatter {
					chatter.add(x.Recall(prompt, 3, nil) == nil)
				}
			}
			t.Logf("hits %.3f, silent on unrelated %.3f, on chatter %.3f", hits.value(), unrelated.value(), chatter.value())
			assert.GreaterOrEqual(t, hits.value(), tc.hits, "hits")
			assert.GreaterOrEqual(t, unrelated.value(), tc.silence, "silence on unrelated prompts")
			assert.GreaterOrEqual(t, chatter.value(), tc.silence, "silence on chatter")
		})
	}
}

func TestRecallFromOneSentence(t *testing.T) {
	for _, tc := range []struct {
		memory          string
		recalls, silent []string
	}{
		{
			"Use PostgreSQL for the orders database because we need transactions",
			[]string{"which database do we use for orders?", "why postgresql?", "why postgres?", "what db do we use?"},
			[]string{"write a haiku about autumn", "run the tests", "we need to use it", "", "?!", "\xff\xfe"},
		},
		{"The backend is written in Go", []string{"why is the backend in go?", "why go?"}, []string{"go ahead", "let's go"}},
		{"The engine is written in C++", []string{"why c++?"}, []string{"why c#?", "why c?"}},
		{"Plugins are written in C#", []string{"why C#?"}, []string{"why c++?"}},
		{"Call parseInvoiceTotal before saving", []string{"what does parse_invoice_total do?", "parse the invoice total"}, []string{"call me later"}},
		{"Never edit internal/billing/ledger.go by hand", []string{"open billing/ledger.go", `change internal\billing\ledger.go`}, []string{"edit main.go"}},
		{"Les données des clients restent hébergées à Zürich", []string{"ou sont hebergees les donnees ?", "ZURICH", "Zu\u0308rich"}, []string{"quel est le prix des pommes à Paris ?"}},
		{"Заказы хранятся в базе данных Postgres", []string{"где мы храним заказ?"}, []string{"какая в Москве погода?"}},
		{"订单数据库使用事务来保证库存一致", []string{"订单", "库存怎么处理？", "我们的订单用什么数据库？"}, []string{"今天的天气怎么样？", "请使用中文写一首诗"}},
		{"注文の決済はキャッシュサーバーを経由しません", []string{"決済", "注文はどうやって決済しますか？", "キャッシュは使いますか", "ｷｬｯｼｭ"}, []string{"今日は雨が降りません", "テストを実行してください"}},
		{"배송 알림은 카카오톡으로 먼저 보낸다", []string{"알림을 어떻게 보내나요?", "카카오톡에서", "배송이 늦어요"}, []string{"오늘 날씨는 어때요?", "테스트를 실행해줘"}},
		{"ऑर्डर का भुगतान डेटाबेस में दर्ज होता है", []string{"भुगतान कहाँ दर्ज होता है?", "डेटाबेस"}, []string{"आज का मौसम कैसा है?"}},
		{"ระบบชำระเงินใช้ฐานข้อมูลแยกต่างหาก", []string{"ฐานข้อมูล", "การชำระเงินทำงานอย่างไร"}, []string{"วันนี้อากาศเป็นอย่างไร"}},
	} {
		t.Run(tc.memory, func(t *testing.T) {
			x := indexOf(sentence("m", tc.memory))
			for _, prompt := range tc.recalls {
				assert.Len(t, x.Recall(prompt, 3, nil), 1, "%q: %+v", prompt, x.Explain(prompt, nil).Gate)
			}
			for _, prompt := range tc.silent {
				assert.Empty(t, x.Recall(prompt, 3, nil), "%q: %+v", prompt, x.Explain(prompt, nil).Gate)
			}
		})
	}
}

func TestRecallFindsTheLineThatMatters(t *testing.T) {
	set := loadLabelled(t)
	for _, filler := range []int{0, 1000} {
		x := newProse().fill(storeOf(set.Memories), filler)
		for id, line := range map[string]string{
			"tls":         "ERROR x509: certificate has expired or is not yet valid",
			"redis-oom":   "ERROR OOM command not allowed when used memory > 'maxmemory'",
			"upload-size": "ERROR 413 Request Entity Too Large",
		} {
			log := pastedLog(line)
			assert.Equal(t, []string{id}, ids(x.Recall("what went wrong here?\n"+log, 3, nil)), "filler %d", filler)
			assert.Contains(t, x.Explain(log, nil).Passage, line)
		}
		unbroken := strings.ReplaceAll(pastedLog("ERROR x509: certificate has expired or is not yet valid"), "\n", " ")
		assert.Contains(t, ids(x.Recall(unbroken, 3, nil)), "tls", "filler %d", filler)

		log := pastedLog("ERROR segmentation fault in thumbnail renderer")
		assert.Empty(t, x.Recall(log, 3, nil), "%+v", x.Explain(log, nil))
		assert.Equal(t, []string{"kafka"}, ids(x.Recall(strings.Repeat(log, 6)+"should we have picked RabbitMQ over Kafka?", 3, nil)))
	}
}

func TestRecallMatchesAnErrorToItsRunbook(t *testing.T) {
	x := storeOf(loadLabelled(t).Memories)
	runbook := func(id string) bool {
		return slices.Contains([]string{"redis-oom", "docker-arm", "tls", "terraform-lock", "search-reindex"}, id)
	}
	for output, want := range map[string][]string{
		"Exit code 1\n╷\n│ Error: Error acquiring the state lock\n│\n│ Lock Info:\n│   ID: 4c1f-77ab\n│   Who: ci@runner\n╵": {"terraform-lock"},
		"Get \"https://api.example.com/health\": tls: failed to verify certificate: x509: certificate has expired":           {"tls"},
		"standard_init_linux.go:228: exec user process caused: exec format error":                                            {"docker-arm"},
		"Exit code 127\nbash: line 1: foo: command not found":                                                                nil,
		"ls: cannot access 'notes.txt': No such file or directory":                                                           nil,
		"./main.go:12:2: undefined: frobnicate\nFAIL example.com/app [build failed]":                                         nil,
		"Stripe allows 100 requests per second":                                                                              nil,
	} {
		assert.Equal(t, want, ids(x.Recall(output, 3, runbook)), output)
	}
}

func TestRecallByCue(t *testing.T) {
	d := sentence("m", "Amounts are integer cents")
	require.Empty(t, indexOf(d).Recall("the rounding is off", 3, nil))
	d.Cues = []string{"rounding", "currency"}
	assert.Len(t, indexOf(d).Recall("the rounding is off", 3, nil), 1)
}

func TestRecallReturnsEqualsUpToTheLimit(t *testing.T) {
	x := newProse().fill(search.New(), 200)
	for i := range 60 {
		x.Put(sentence(fmt.Sprintf("m%02d", i), fmt.Sprintf("Kafka consumer lag alert for shard %02d", i)))
	}
	assert.Equal(t, []string{"m00", "m01", "m02"}, ids(x.Recall("kafka consumer lag", 3, nil)))
	assert.Len(t, x.Recall("kafka consumer lag", 50, nil), 50)
}

func TestWeightReordersButDoesNotSilence(t *testing.T) {
	old := sentence("a-old", "Queue jobs in RabbitMQ")
	old.Weight = 0.25
	assert.Len(t, indexOf(old).Recall("why rabbitmq?", 3, nil), 1)

	hits := indexOf(old, sentence("b-new", "Queue jobs in RabbitMQ")).Recall("why rabbitmq?", 3, nil)
	require.Equal(t, []string{"b-new", "a-old"}, ids(hits))
	assert.InDelta(t, hits[0].Score/4, hits[1].Score, 1e-12)
}
