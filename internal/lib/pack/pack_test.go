package pack

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryWidthRoundTrips(t *testing.T) {
	type value struct {
		Numbers []int64         `json:"numbers"`
		Floats  []float64       `json:"floats"`
		Texts   []string        `json:"texts"`
		Bytes   [][]byte        `json:"bytes"`
		Lists   [][]bool        `json:"lists"`
		Map     map[int]float32 `json:"map"`
	}
	want := value{Numbers: []int64{math.MinInt64, math.MaxInt64}, Floats: []float64{0.1}, Map: map[int]float32{}}
	for _, n := range []int{1, 200, 300, 70_000} {
		want.Numbers = append(want.Numbers, int64(n), int64(-n))
		want.Texts, want.Bytes = append(want.Texts, strings.Repeat("x", n)), append(want.Bytes, make([]byte, n))
		want.Lists = append(want.Lists, make([]bool, n))
	}
	for n := range 20 {
		want.Map[n] = 0.5
	}
	data, err := Marshal(want)
	require.NoError(t, err)
	var got value
	require.NoError(t, Unmarshal(data, &got))
	assert.Equal(t, want, got)
}

func TestHostileBytesAreRefusedBeforeDecoding(t *testing.T) {
	for data, want := range map[string]error{
		"\xdd\xff\xff\xff\xff":                errLength, // four billion strings: 64 GiB
		"\xdf\xff\xff\xff\xff":                errLength,
		"\xc6\xff\xff\xff\xff":                errLength,
		"\xdc\x00":                            errLength,
		"":                                    errLength,
		strings.Repeat("\x91", 1000) + "\x00": errDepth,
		"\x90\x90":                            errTrailing,
		"\xc7\x00\x00":                        errCode,
	} {
		require.ErrorIs(t, Unmarshal([]byte(data), new([]string)), want, "%x", data)
	}
}
