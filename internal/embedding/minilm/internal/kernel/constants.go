//go:build amd64 || arm64

package kernel

import "math"

// A constantTable holds the numbers that the assembly loads. It finds each by the name that go_asm.h gives its field.
//
// The assembly computes exp(x) as 2^t, where t is x*log2e. It splits t into an integer n and a fraction f of at most
// one half, takes 2^f from six terms of its Taylor series, and adds n to the exponent's bits. It first holds t between
// lowest and highest, which keeps later products away from infinity and from the slow subnormal numbers.
//
//nolint:unused // Only the assembly reads it.
type constantTable struct {
	log2e, lowest, highest                 float32
	one, term1, term2, term3, term4, term5 float32
	geluLinear, geluCubic                  float32
	epsilon, quantizedLength               float32
}

//nolint:unused // Only the assembly reads it.
var constants = constantTable{
	log2e: math.Log2E, lowest: -60, highest: 60,
	one:   1,
	term1: math.Ln2,
	term2: math.Ln2 * math.Ln2 / 2,
	term3: math.Ln2 * math.Ln2 * math.Ln2 / 6,
	term4: math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 / 24,
	term5: math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 / 120,

	geluLinear: geluLinear, geluCubic: geluCubic,
	epsilon: epsilon, quantizedLength: quantizedLength,
}
