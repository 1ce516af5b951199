package kernel

import "golang.org/x/sys/cpu"

// accelerated returns the sets of assembly loops that this processor runs, fastest first.
func accelerated() []loops {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := loops{
		name: "AVX2", denseColumns: Lanes,
		dense: denseAVX2, tile: tileAVX2, quantize: quantizeAVX2, normalize: normalizeAVX2,
		softmax: softmaxAVX2, gelu: geluAVX2, dot: dotAVX2,
	}
	if !cpu.X86.HasAVX512VNNI {
		return []loops{avx2}
	}
	// Only the dense layers take enough time to be worth a second version.
	avx512 := avx2
	avx512.name, avx512.denseColumns, avx512.dense = "AVX-512", 2*Lanes, denseAVX512
	return []loops{avx512, avx2}
}

//go:noescape
func denseAVX512(out []float32, stride int, in []int16, inScales []float32, weights []int16, scales, bias []float32, depth int)

//go:noescape
func denseAVX2(out []float32, stride int, in []int16, inScales []float32, weights []int16, scales, bias []float32, depth int)

//go:noescape
func tileAVX2(out, a, b []float32, outStride, aStride, bStride, depth int)

//go:noescape
func quantizeAVX2(out []int16, row []float32) float32

//go:noescape
func normalizeAVX2(row, residual, gain, bias []float32)

//go:noescape
func softmaxAVX2(row []float32)

//go:noescape
func geluAVX2(row []float32)

//go:noescape
func dotAVX2(a []int16, b []int8) int32
