package kernel

// accelerated returns the assembly loops. Every arm64 processor has NEON.
func accelerated() []loops {
	return []loops{{
		name: "NEON", denseColumns: Lanes,
		dense: denseNEON, tile: tileNEON, quantize: quantizeNEON, normalize: normalizeNEON,
		softmax: softmaxNEON, gelu: geluNEON, dot: dotNEON,
	}}
}

//go:noescape
func denseNEON(out []float32, stride int, in []int16, inScales []float32, weights []int16, scales, bias []float32, depth int)

//go:noescape
func tileNEON(out, a, b []float32, outStride, aStride, bStride, depth int)

//go:noescape
func quantizeNEON(out []int16, row []float32) float32

//go:noescape
func normalizeNEON(row, residual, gain, bias []float32)

//go:noescape
func softmaxNEON(row []float32)

//go:noescape
func geluNEON(row []float32)

//go:noescape
func dotNEON(a []int16, b []int8) int32
