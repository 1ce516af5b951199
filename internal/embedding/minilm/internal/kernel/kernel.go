// Package kernel owns the inner loops of the encoder: a portable version of each in Go, and assembly for amd64 and
// arm64. The portable version defines a loop, and the others agree with it up to floating-point rounding.
//
// Nearly all the time goes into dense layers, which multiply 16-bit integers. That halves the memory traffic of
// float32, and doubles the products in an amd64 instruction. 8-bit integers would be faster still, but the model has
// a few very large activations, and with 8 bits the cosine with the exact vector falls as low as 0.98.
//
// The assembly checks no bounds, so the functions in this file check them first.
package kernel

const (
	// TileRows is how many rows a matrix product handles at once. Row counts are multiples of it.
	TileRows = 4
	// Lanes is how many columns a tile has. The length of every row is a multiple of it.
	Lanes = 16

	// quantizedLength is the Euclidean length of a quantized row. No element can be larger, so each fits in 16
	// bits. By the Cauchy-Schwarz inequality no sum of products of two rows exceeds its square, so each fits in 32.
	quantizedLength = 32000
	// epsilon is added to a sum of squares, so that a row of zeros causes no division by zero.
	epsilon = 1e-12
	// GELU(x) is taken as x / (1 + exp(x * (geluLinear + geluCubic*x*x))), the usual tanh form. It is within 0.0005
	// of the exact function.
	geluLinear = -1.5957691216
	geluCubic  = geluLinear * 0.044715
)

// A loops value holds the inner loops for one instruction set.
type loops struct {
	name string
	// denseColumns is how many columns of output one call of dense computes.
	denseColumns int

	dense     func(out []float32, stride int, in []int16, inScales []float32, weights []int16, scales, bias []float32, depth int)
	tile      func(out, a, b []float32, outStride, aStride, bStride, depth int)
	quantize  func(out []int16, row []float32) float32
	normalize func(row, residual, gain, bias []float32)
	softmax   func(row []float32)
	gelu      func(row []float32)
	dot       func(a []int16, b []int8) int32
}

// active is the fastest set of loops that this processor runs.
var active = append(accelerated(), portable)[0]

// Name names the instruction set in use, such as "AVX2".
func Name() string { return active.name }

// Rows is a matrix of quantized rows. Row i stands for its values times Scales[i].
type Rows struct {
	Values []int16
	Scales []float32
}

// Weights holds a dense layer with one scale and one bias for each output. Their number is a multiple of 2*Lanes.
type Weights struct {
	Panels []int16 // in the order that Pack gives
	Scales []float32
	Bias   []float32
}

// Pack reorders quantized weights, a row of depth values for each output, into the order in which Dense reads them.
// A panel holds Lanes outputs. It has the first two weights of each of them, then the next two of each, and so on.
func Pack(rows []int16, depth int) []int16 {
	panels := make([]int16, 0, len(rows))
	for ; len(rows) > 0; rows = rows[Lanes*depth:] {
		for k := 0; k < depth; k += 2 {
			for output := range Lanes {
				panels = append(panels, rows[output*depth+k:][:2]...)
			}
		}
	}
	return panels
}

// Dense applies a dense layer to each row of in, and writes the resulting rows to out.
func Dense(out []float32, in Rows, w Weights) {
	rows, columns := len(in.Scales), len(w.Scales)
	depth := len(w.Panels) / columns
	mustFill(rows, TileRows)
	mustFill(columns, 2*Lanes)
	mustFill(depth, Lanes)
	out, values, bias := out[:rows*columns], in.Values[:rows*depth], w.Bias[:columns]
	// Each panel meets all rows while it is in the cache, so the weights are read from memory only once.
	for c := 0; c < columns; c += active.denseColumns {
		active.dense(out[c:], columns, values, in.Scales, w.Panels[c*depth:], w.Scales[c:], bias[c:], depth)
	}
}

// A Matrix is a view of rows that begin Stride values apart.
type Matrix struct {
	Values []float32
	Stride int
}

// span returns the values from the first of the matrix to the last, for a matrix of this size.
func (m Matrix) span(rows, columns int) []float32 {
	return m.Values[:(rows-1)*m.Stride+columns]
}

// Multiply writes the product of a, with TileRows rows and depth columns, and b, with depth rows, to out.
func Multiply(out, a, b Matrix, depth, columns int) {
	mustFill(depth, 1)
	mustFill(columns, Lanes)
	product, left, right := out.span(TileRows, columns), a.span(TileRows, depth), b.span(depth, columns)
	for c := 0; c < columns; c += Lanes {
		active.tile(product[c:], left, right[c:], out.Stride, a.Stride, b.Stride, depth)
	}
}

// Quantize writes row to out as integers, and returns the scale that turns them back.
func Quantize(out []int16, row []float32) float32 {
	mustFill(len(row), Lanes)
	return active.quantize(out[:len(row)], row)
}

// Normalize adds residual to row, and applies layer normalization to the sum.
func Normalize(row, residual, gain, bias []float32) {
	n := len(row)
	mustFill(n, Lanes)
	active.normalize(row, residual[:n], gain[:n], bias[:n])
}

// Softmax turns scores into weights that add up to one.
func Softmax(row []float32) {
	mustFill(len(row), Lanes)
	active.softmax(row)
}

// GELU applies the activation function to each value.
func GELU(row []float32) {
	mustFill(len(row), Lanes)
	active.gelu(row)
}

// Dot returns the dot product of a quantized row and a row of bytes.
func Dot(a []int16, b []int8) int32 {
	mustFill(len(a), Lanes)
	return active.dot(a, b[:len(a)])
}

// mustFill panics unless n is a positive multiple of step. The assembly would run past the end of any other size.
func mustFill(n, step int) {
	if n <= 0 || n%step != 0 {
		panic("kernel: a size does not fill whole tiles")
	}
}
