package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// lengths holds row lengths, most of them odd multiples of Lanes.
var lengths = []int{16, 48, 112, 384, 1552}

// forEachSet runs a test with each set of loops that this processor has.
func forEachSet(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer func(before loops) { active = before }(active)
	for _, active = range append(accelerated(), portable) {
		t.Run(active.name, test)
	}
}

func random(n int, spread float64) []float32 {
	row := make([]float32, n)
	for i := range row {
		row[i] = float32(rand.NormFloat64() * spread)
	}
	return row
}

func quantizeRows(values []float32, depth int) Rows {
	rows := Rows{Values: make([]int16, len(values))}
	for i := 0; i < len(values); i += depth {
		rows.Scales = append(rows.Scales, Quantize(rows.Values[i:], values[i:i+depth]))
	}
	return rows
}

func TestDenseMatchesThePlainProduct(t *testing.T) {
	forEachSet(t, func(t *testing.T) {
		for i, depth := range lengths {
			rows, columns := (2*i+1)*TileRows, (i%3+1)*2*Lanes
			in, weights, bias := random(rows*depth, 1), random(columns*depth, 1/math.Sqrt(float64(depth))), random(columns, 1)
			// Equal rows give the largest sum that the integers must hold.
			copy(in, weights[:depth])
			// The value after the last row must stay zero.
			want := make([]float32, rows*columns+1)
			for r := range rows {
				for c := range columns {
					want[r*columns+c] = bias[c]
					for k := range depth {
						want[r*columns+c] += in[r*depth+k] * weights[c*depth+k]
					}
				}
			}

			quantized := quantizeRows(weights, depth)
			got := make([]float32, len(want))
			Dense(got, quantizeRows(in, depth), Weights{Pack(quantized.Values, depth), quantized.Scales, bias})
			require.InDeltaSlice(t, want, got, 0.004, "depth %d", depth)
		}
	})
}

func TestMultiplyMatchesThePlainProduct(t *testing.T) {
	forEachSet(t, func(t *testing.T) {
		const columns, outStride, aStride, bStride = 48, 51, 131, 53
		for _, depth := range []int{1, 2, 7, 32, 129} {
			a, b := random(TileRows*aStride, 1), random(depth*bStride, 1)
			want := make([]float32, TileRows*outStride)
			for r := range TileRows {
				for c := range columns {
					for k := range depth {
						want[r*outStride+c] += a[r*aStride+k] * b[k*bStride+c]
					}
				}
			}

			got := make([]float32, len(want))
			Multiply(Matrix{got, outStride}, Matrix{a, aStride}, Matrix{b, bStride}, depth, columns)
			require.InDeltaSlice(t, want, got, 1e-4, "depth %d", depth)
		}
	})
}

// testRows returns random rows of each length, small and large, and some that are extreme.
func testRows() [][]float32 {
	spike := make([]float32, 48)
	spike[37] = -1e6
	rows := [][]float32{make([]float32, 16), spike}
	for _, n := range lengths {
		rows = append(rows, random(n, 0.01), random(n, 2), random(n, 100))
	}
	return rows
}

func TestRowFunctionsMatchThePortableOnes(t *testing.T) {
	forEachSet(t, func(t *testing.T) {
		for _, row := range testRows() {
			n := len(row)
			compare := func(name string, reference, tested func([]float32)) {
				// The values after the row must stay as they are.
				want := slices.Concat(row, random(Lanes, 1))
				got := slices.Clone(want)
				reference(want[:n])
				tested(got[:n])
				require.InDeltaSlice(t, want, got, 1e-4, "%s of %d values", name, n)
			}
			compare("softmax", softmax, Softmax)
			compare("GELU", gelu, GELU)
			residual, gain, bias := random(n, 1), random(n, 1), random(n, 1)
			compare("normalize",
				func(row []float32) { normalize(row, residual, gain, bias) },
				func(row []float32) { Normalize(row, residual, gain, bias) })
		}
	})
}

func TestQuantizeAndDotMatchThePortableOnes(t *testing.T) {
	forEachSet(t, func(t *testing.T) {
		for _, row := range testRows() {
			want, got := make([]int16, len(row)+1), make([]int16, len(row)+1)
			require.InEpsilon(t, quantize(want, row), Quantize(got, row), 1e-5)
			require.InDeltaSlice(t, want, got, 1)

			bytes := make([]int8, len(row))
			for i := range bytes {
				bytes[i] = int8(rand.Int())
			}
			require.Equal(t, dot(got[:len(row)], bytes), Dot(got[:len(row)], bytes))
		}
	})
}

func TestGELUIsCloseToTheExactFunction(t *testing.T) {
	row := random(1024, 3)
	got := slices.Clone(row)
	GELU(got)
	for i, x := range row {
		require.InDelta(t, float64(x)*(1+math.Erf(float64(x)/math.Sqrt2))/2, got[i], 0.0005)
	}
}

func TestSizesThatTheAssemblyWouldOverrunPanic(t *testing.T) {
	require.Panics(t, func() { GELU(nil) })
	require.Panics(t, func() { Softmax(make([]float32, 17)) })
	require.Panics(t, func() { Quantize(make([]int16, 16), make([]float32, 32)) })
	require.Panics(t, func() { Dot(make([]int16, 32), make([]int8, 16)) })
}
