package terms

import (
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

func stems(text string) string {
	var out []string
	for t := range All(text) {
		out = append(out, t.Stem)
	}
	return strings.Join(out, " ")
}

var examples = map[string]string{
	"Retrying failed connections":   "retri fail connect",
	"\ufeffwrote\r\nchildren":       "write child",
	"don't touch Ana’s; we'll see":  "not touch ana we see",
	"parseHTTPResponse":             "pars http respons parsehttprespons",
	"MAX_RETRY_COUNT __init__ URLs": "max retri count maxretrycount init url",
	"s3Client utf8 x86_64":          "s3 client s3client utf8 x86 64 x8664",
	"cmd/api/main.go":               "cmd api main go",
	"C++17, c#, F# and C":           "c++ 17 c# f# and c",
	"k8s db":                        "kubernet databas",
	"Łódź STRAẞE São Ｒｅｄｉｓ":         "lodz strass sao redi",
	"заказы заказов":                "заказ заказ",
	"भुगतान किया":                   "भुगतान किया",
	"订单库":                           "订 订单 单 单库 库",
	"Redisのサーバー":                    "redi の サーバ",
	"알림은 회의 회의를 키를 카카오톡으로":          "알림 회의 회의 키 카카 카오 오톡",
	"ข้อมูล":                        "ข้อมู ข้อ อมูล อมู มูล",
	"ship🚚 ⚠️ 👍🏽 │ ©":               "ship 🚚 ⚠ 👍",
}

func TestAll(t *testing.T) {
	for text, want := range examples {
		assert.Equal(t, want, stems(text), text)
		assert.Equal(t, want, stems(norm.NFD.String(text)), "%s, decomposed", text)
	}
}

func TestKinds(t *testing.T) {
	for word, want := range map[string]Kind{
		"The": Function, "pourquoi": Function, "的": Function,
		"changed": Everyday, "ran": Everyday, "go ahead": Everyday, "Go": Specific, "willing": Everyday, "42": Everyday,
		"kafka": Specific, "429": Specific, "c++": Specific,
	} {
		for term := range All(word) {
			assert.Equal(t, want, term.Kind, word)
		}
	}
}

func TestFamily(t *testing.T) {
	for stem, want := range map[string]string{"postgresql": "post*", "auth": "auth*", "заказ": "зака*", "api": "", "2024": "", "ข้อมู": ""} {
		assert.Equal(t, want, Family(stem), stem)
	}
}

func TestVersionFollowsTheWordLists(t *testing.T) {
	sum := crc32.ChecksumIEEE([]byte(stems(functionWords + everydayWords + irregularWords)))
	assert.Equal(t, "2 1672042f", fmt.Sprintf("%d %08x", Version, sum), "raise Version, so that old snapshots are rebuilt")
}

func FuzzAll(f *testing.F) {
	for text := range examples {
		f.Add(text)
	}
	f.Add(strings.Repeat("é", 200) + "\xff_ ー ゛ ำ")
	f.Fuzz(func(t *testing.T, text string) {
		at := 0
		for term := range All(text) {
			require.True(t, at <= term.At && term.At < len(text), "%+v after %d", term, at)
			require.True(t, 0 < term.Share && term.Share <= 1, "%+v", term)
			at = term.At
		}
	})
}
