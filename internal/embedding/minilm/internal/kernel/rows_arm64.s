// The functions of one row. portable.go says what each computes.
//
// Each makes one or more passes over the row at R0, whose length is in R1. In a pass, R2 points to the next values
// and R3 counts those that remain.

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

#define CONSTANT(field, to) \
	MOVD  $·constants+field(SB), R9; \
	VLD1R (R9), [to.S4]

#define BEGIN \
	MOVD R0, R2; \
	MOVD R1, R3

// NEXT moves on by four values, and repeats the pass until the row ends.
#define NEXT(pass) \
	ADD  $16, R2; \
	SUBS $4, R3; \
	BGT  pass

// REDUCE combines the four lanes of V0 with a pairwise op, and leaves the result in all of them.
#define REDUCE(op) op(0, 0, 0); op(0, 0, 0)

// LOAD_EXP fills V16 to V24 with the constants that EXP needs. V19 holds 1.
#define LOAD_EXP \
	CONSTANT(constantTable_log2e, V16); \
	CONSTANT(constantTable_lowest, V17); \
	CONSTANT(constantTable_highest, V18); \
	CONSTANT(constantTable_one, V19); \
	CONSTANT(constantTable_term1, V20); \
	CONSTANT(constantTable_term2, V21); \
	CONSTANT(constantTable_term3, V22); \
	CONSTANT(constantTable_term4, V23); \
	CONSTANT(constantTable_term5, V24)

// HORNER sets to to term + from*V1.
#define HORNER(term, from, to) \
	VMOV  term.B16, to.B16; \
	VFMLA V1.S4, from.S4, to.S4

// EXP sets V3 to exp(V1), by the method in constants.go. It leaves the fraction in V1 and the integer in V2, and
// overwrites V7.
#define EXP \
	VFMUL(16, 1, 1); \
	VFMAX(17, 1, 1); \
	VFMIN(18, 1, 1); \
	VFCVTNS(1, 2); \
	VSCVTF(2, 3); \
	VFSUB(3, 1, 1); \
	HORNER(V23, V24, V3); \
	HORNER(V22, V3, V7); \
	HORNER(V21, V7, V3); \
	HORNER(V20, V3, V7); \
	HORNER(V19, V7, V3); \
	VSHL $23, V2.S4, V2.S4; \
	VADD V2.S4, V3.S4, V3.S4

// func quantizeNEON(out []int16, row []float32) float32
TEXT ·quantizeNEON(SB), NOSPLIT, $0-52
	MOVD  out_base+0(FP), R4
	MOVD  row_base+24(FP), R0
	MOVD  row_len+32(FP), R1
	VMOVI $0, V0.B16
	BEGIN

squares:
	VLD1  (R2), [V1.S4]
	VFMLA V1.S4, V1.S4, V0.S4
	NEXT(squares)

	REDUCE(VFADDP)
	CONSTANT(constantTable_epsilon, V1)
	CONSTANT(constantTable_quantizedLength, V2)
	VFADD(1, 0, 0)
	VFSQRT(0, 0)   // the row's length
	VFDIV(2, 0, 3) // the scale
	VFDIV(0, 2, 0) // its reciprocal
	FMOVS F3, ret+48(FP)
	BEGIN

round:
	VLD1   (R2), [V1.S4]
	VFMUL(0, 1, 1)
	VFCVTNS(1, 1)
	VSQXTN(1, 1)
	VST1.P [V1.H4], 8(R4)
	NEXT(round)
	RET

// func normalizeNEON(row, residual, gain, bias []float32)
TEXT ·normalizeNEON(SB), NOSPLIT, $0-96
	MOVD  row_base+0(FP), R0
	MOVD  row_len+8(FP), R1
	MOVD  residual_base+24(FP), R4
	MOVD  gain_base+48(FP), R5
	MOVD  bias_base+72(FP), R6
	VDUP  R1, V4.S4
	VSCVTF(4, 4) // the number of values
	VMOVI $0, V0.B16
	BEGIN

sum:
	VLD1   (R2), [V1.S4]
	VLD1.P 16(R4), [V2.S4]
	VFADD(2, 1, 1)
	VST1   [V1.S4], (R2)
	VFADD(1, 0, 0)
	NEXT(sum)

	REDUCE(VFADDP)
	VFDIV(4, 0, 5) // the mean
	VMOVI $0, V0.B16
	BEGIN

squares:
	VLD1  (R2), [V1.S4]
	VFSUB(5, 1, 1)
	VST1  [V1.S4], (R2)
	VFMLA V1.S4, V1.S4, V0.S4
	NEXT(squares)

	REDUCE(VFADDP)
	CONSTANT(constantTable_epsilon, V1)
	CONSTANT(constantTable_one, V2)
	VFDIV(4, 0, 0)
	VFADD(1, 0, 0)
	VFSQRT(0, 0)
	VFDIV(0, 2, 0) // the reciprocal of the standard deviation
	BEGIN

scale:
	VLD1   (R2), [V1.S4]
	VLD1.P 16(R5), [V2.S4]
	VLD1.P 16(R6), [V3.S4]
	VFMUL(0, 1, 1)
	VFMLA  V1.S4, V2.S4, V3.S4
	VST1   [V3.S4], (R2)
	NEXT(scale)
	RET

// func softmaxNEON(row []float32)
TEXT ·softmaxNEON(SB), NOSPLIT, $0-24
	MOVD row_base+0(FP), R0
	MOVD row_len+8(FP), R1
	LOAD_EXP
	VLD1 (R0), [V0.S4]
	BEGIN

highest:
	VLD1 (R2), [V1.S4]
	VFMAX(1, 0, 0)
	NEXT(highest)

	REDUCE(VFMAXP)
	VMOV  V0.B16, V4.B16
	VMOVI $0, V0.B16
	BEGIN

sum:
	VLD1 (R2), [V1.S4]
	VFSUB(4, 1, 1)
	EXP
	VST1 [V3.S4], (R2)
	VFADD(3, 0, 0)
	NEXT(sum)

	REDUCE(VFADDP)
	VFDIV(0, 19, 0) // the reciprocal of the sum
	BEGIN

scale:
	VLD1 (R2), [V1.S4]
	VFMUL(0, 1, 1)
	VST1 [V1.S4], (R2)
	NEXT(scale)
	RET

// func geluNEON(row []float32)
TEXT ·geluNEON(SB), NOSPLIT, $0-24
	MOVD row_base+0(FP), R0
	MOVD row_len+8(FP), R1
	LOAD_EXP
	CONSTANT(constantTable_geluLinear, V4)
	CONSTANT(constantTable_geluCubic, V5)
	BEGIN

apply:
	VLD1 (R2), [V0.S4]
	VFMUL(0, 0, 1)
	VFMUL(5, 1, 1)
	VFADD(4, 1, 1)
	VFMUL(0, 1, 1) // x * (geluLinear + geluCubic*x*x)
	EXP
	VFADD(19, 3, 3)
	VFDIV(3, 0, 0)
	VST1 [V0.S4], (R2)
	NEXT(apply)
	RET
