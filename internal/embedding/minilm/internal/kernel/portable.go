package kernel

import (
	"math"
	"slices"
)

var portable = loops{
	name: "portable", denseColumns: Lanes,
	dense: dense, tile: tile, quantize: quantize, normalize: normalize, softmax: softmax, gelu: gelu, dot: dot,
}

// dense computes the Lanes columns of the first panel of weights, for every row of in.
func dense(out []float32, stride int, in []int16, inScales []float32, weights []int16, scales, bias []float32, depth int) {
	for r, inScale := range inScales {
		row := in[r*depth:][:depth]
		var sums [Lanes]int32
		for k := 0; k < depth; k += 2 {
			first, second := int32(row[k]), int32(row[k+1])
			pairs := (*[2 * Lanes]int16)(weights[k*Lanes:])
			for c := range Lanes {
				sums[c] += first*int32(pairs[2*c]) + second*int32(pairs[2*c+1])
			}
		}
		for c, sum := range sums {
			out[r*stride+c] = float32(sum)*inScale*scales[c] + bias[c]
		}
	}
}

// tile computes TileRows rows and Lanes columns of the product of a and b.
func tile(out, a, b []float32, outStride, aStride, bStride, depth int) {
	for r := range TileRows {
		var sums [Lanes]float32
		for k, left := range a[r*aStride:][:depth] {
			for c, right := range b[k*bStride:][:Lanes] {
				sums[c] += left * right
			}
		}
		copy(out[r*outStride:], sums[:])
	}
}

func quantize(out []int16, row []float32) float32 {
	squares := epsilon
	for _, x := range row {
		squares += float64(x) * float64(x)
	}
	scale := math.Sqrt(squares) / quantizedLength
	for i, x := range row {
		out[i] = int16(math.RoundToEven(float64(x) / scale))
	}
	return float32(scale)
}

func normalize(row, residual, gain, bias []float32) {
	var sum, squares float32
	for i := range row {
		row[i] += residual[i]
		sum += row[i]
	}
	mean := sum / float32(len(row))
	for i := range row {
		row[i] -= mean
		squares += row[i] * row[i]
	}
	deviation := float32(math.Sqrt(float64(squares)/float64(len(row)) + epsilon))
	for i := range row {
		row[i] = row[i]/deviation*gain[i] + bias[i]
	}
}

func softmax(row []float32) {
	highest := slices.Max(row)
	var sum float32
	for i := range row {
		row[i] = exp(row[i] - highest)
		sum += row[i]
	}
	for i := range row {
		row[i] /= sum
	}
}

func gelu(row []float32) {
	for i, x := range row {
		row[i] = x / (1 + exp(x*(geluLinear+geluCubic*x*x)))
	}
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

func dot(a []int16, b []int8) int32 {
	var sum int32
	for i := range a {
		sum += int32(a[i]) * int32(b[i])
	}
	return sum
}
