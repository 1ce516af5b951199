// The products of matrices and rows. portable.go says what each function computes.
//
// A matrix product keeps a tile of 4 rows in V16 to V31, four for each row, until its sums are complete.

#include "textflag.h"
#include "neon_arm64.h"

#define CLEAR_ROW(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16

#define CLEAR_TILE \
	CLEAR_ROW(V16, V17, V18, V19); \
	CLEAR_ROW(V20, V21, V22, V23); \
	CLEAR_ROW(V24, V25, V26, V27); \
	CLEAR_ROW(V28, V29, V30, V31)

// ADD_INPUT multiplies input i of a row by 16 weights in two registers, and adds to the four registers from sums on.
#define ADD_INPUT(row, i, left, right, sums) \
	VSMLAL_LANE(row, i, left, sums); \
	VSMLAL2_LANE(row, i, left, sums+1); \
	VSMLAL_LANE(row, i, right, sums+2); \
	VSMLAL2_LANE(row, i, right, sums+3)

// ADD_INPUTS does so for the four rows in V0 to V3.
#define ADD_INPUTS(i, left, right) \
	ADD_INPUT(0, i, left, right, 16); \
	ADD_INPUT(1, i, left, right, 20); \
	ADD_INPUT(2, i, left, right, 24); \
	ADD_INPUT(3, i, left, right, 28)

// PAIR handles inputs i and i+1. VLD2 separates each column's first weight from its second.
#define PAIR(i) \
	VLD2.P 32(R10), [V4.H8, V5.H8]; \
	VLD2.P 32(R10), [V6.H8, V7.H8]; \
	ADD_INPUTS(i, 4, 6); \
	ADD_INPUTS(i+1, 5, 7)

// SCALE turns integer sums into outputs in register to. The row's scale is in V4.
#define SCALE(sums, scales, bias, to) \
	VSCVTF(sums, to); \
	VFMUL(4, to, to); \
	VFMUL(scales, to, to); \
	VFADD(bias, to, to)

// STORE_ROW finishes a row, and moves R3 and R0 to the next.
#define STORE_ROW(sums) \
	VLD1R.P 4(R3), [V4.S4]; \
	SCALE(sums, 8, 12, 0); \
	SCALE(sums+1, 9, 13, 1); \
	SCALE(sums+2, 10, 14, 2); \
	SCALE(sums+3, 11, 15, 3); \
	VST1    [V0.S4, V1.S4, V2.S4, V3.S4], (R0); \
	ADD     R1<<2, R0

// func denseNEON(out []float32, stride int, in []int16, inScales []float32, weights []int16, scales, bias []float32, depth int)
TEXT ·denseNEON(SB), NOSPLIT, $0-160
	MOVD out_base+0(FP), R0
	MOVD stride+24(FP), R1
	MOVD in_base+32(FP), R2
	MOVD inScales_base+56(FP), R3
	MOVD inScales_len+64(FP), R4
	MOVD scales_base+104(FP), R5
	VLD1 (R5), [V8.S4, V9.S4, V10.S4, V11.S4]
	MOVD bias_base+128(FP), R5
	VLD1 (R5), [V12.S4, V13.S4, V14.S4, V15.S4]

rows:
	CLEAR_TILE
	MOVD weights_base+80(FP), R10
	MOVD depth+152(FP), R9
	ADD  R9<<1, R2, R6            // R2, R6, R7 and R8 point into the four rows
	ADD  R9<<1, R6, R7
	ADD  R9<<1, R7, R8

inputs:
	VLD1.P 16(R2), [V0.H8]
	VLD1.P 16(R6), [V1.H8]
	VLD1.P 16(R7), [V2.H8]
	VLD1.P 16(R8), [V3.H8]
	PAIR(0)
	PAIR(2)
	PAIR(4)
	PAIR(6)
	SUBS   $8, R9
	BGT    inputs

	STORE_ROW(16)
	STORE_ROW(20)
	STORE_ROW(24)
	STORE_ROW(28)
	MOVD R8, R2 // the next tile begins where the fourth row ends
	SUBS $4, R4
	BGT  rows
	RET

// ADD_PRODUCTS multiplies the next value of a row of a by the row of b in V0 to V3, and adds to the row's sums.
#define ADD_PRODUCTS(row, s0, s1, s2, s3) \
	VLD1R.P 4(row), [V4.S4]; \
	VFMLA   V0.S4, V4.S4, s0.S4; \
	VFMLA   V1.S4, V4.S4, s1.S4; \
	VFMLA   V2.S4, V4.S4, s2.S4; \
	VFMLA   V3.S4, V4.S4, s3.S4

#define STORE_SUMS(s0, s1, s2, s3) \
	VST1 [s0.S4, s1.S4, s2.S4, s3.S4], (R0); \
	ADD  R1<<2, R0

// func tileNEON(out, a, b []float32, outStride, aStride, bStride, depth int)
TEXT ·tileNEON(SB), NOSPLIT, $0-104
	MOVD out_base+0(FP), R0
	MOVD a_base+24(FP), R2
	MOVD b_base+48(FP), R10
	MOVD outStride+72(FP), R1
	MOVD aStride+80(FP), R3
	MOVD bStride+88(FP), R4
	MOVD depth+96(FP), R9
	ADD  R3<<2, R2, R6        // R2, R6, R7 and R8 point into the four rows of a
	ADD  R3<<2, R6, R7
	ADD  R3<<2, R7, R8
	CLEAR_TILE

step:
	VLD1 (R10), [V0.S4, V1.S4, V2.S4, V3.S4]
	ADD  R4<<2, R10
	ADD_PRODUCTS(R2, V16, V17, V18, V19)
	ADD_PRODUCTS(R6, V20, V21, V22, V23)
	ADD_PRODUCTS(R7, V24, V25, V26, V27)
	ADD_PRODUCTS(R8, V28, V29, V30, V31)
	SUBS $1, R9
	BGT  step

	STORE_SUMS(V16, V17, V18, V19)
	STORE_SUMS(V20, V21, V22, V23)
	STORE_SUMS(V24, V25, V26, V27)
	STORE_SUMS(V28, V29, V30, V31)
	RET

// func dotNEON(a []int16, b []int8) int32
TEXT ·dotNEON(SB), NOSPLIT, $0-52
	MOVD a_base+0(FP), R0
	MOVD a_len+8(FP), R1
	MOVD b_base+24(FP), R2
	CLEAR_ROW(V16, V17, V18, V19)

step:
	VLD1.P 32(R0), [V0.H8, V1.H8]
	VLD1.P 16(R2), [V2.B8, V3.B8]
	VSXTL(2, 2)
	VSXTL(3, 3)
	VSMLAL(0, 2, 16)
	VSMLAL2(0, 2, 17)
	VSMLAL(1, 3, 18)
	VSMLAL2(1, 3, 19)
	SUBS   $16, R1
	BGT    step

	// Add up the sixteen lanes.
	VADD  V17.S4, V16.S4, V16.S4
	VADD  V19.S4, V18.S4, V18.S4
	VADD  V18.S4, V16.S4, V16.S4
	VADDV V16.S4, V16
	VMOV  V16.S[0], R0
	MOVW  R0, ret+48(FP)
	RET
