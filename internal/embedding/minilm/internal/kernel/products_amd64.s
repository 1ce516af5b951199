// The products of matrices and rows. portable.go says what each function computes.
//
// A matrix product keeps a tile of 4 rows in registers 0 to 7, two for each row, until its sums are complete.

#include "textflag.h"

// CLEAR_TILE zeroes the sums. Writing a Y register also zeroes the rest of its Z register.
#define CLEAR_TILE \
	VPXOR Y0, Y0, Y0; VPXOR Y1, Y1, Y1; VPXOR Y2, Y2, Y2; VPXOR Y3, Y3, Y3; \
	VPXOR Y4, Y4, Y4; VPXOR Y5, Y5, Y5; VPXOR Y6, Y6, Y6; VPXOR Y7, Y7, Y7

// SCALE turns integer sums into outputs. It stores them at this offset in the row at DI, with the columns' scales
// from R12 and their biases from R13.
#define SCALE(sums, rowScale, offset) \
	VCVTDQ2PS sums, sums; \
	VMULPS    rowScale, sums, sums; \
	VMULPS    offset(R12), sums, sums; \
	VADDPS    offset(R13), sums, sums; \
	VMOVUPS   sums, offset(DI)

// STORE_ROW finishes a row from its two registers of size bytes, and moves BX and DI to the next row.
#define STORE_ROW(left, right, rowScale, size) \
	VBROADCASTSS (BX), rowScale; \
	SCALE(left, rowScale, 0); \
	SCALE(right, rowScale, size); \
	ADDQ         $4, BX; \
	ADDQ         R8, DI

// PAIR_AVX2 multiplies two inputs of a row by the two weights of each column in Y8 and Y9, and adds to the row's sums.
#define PAIR_AVX2(inputs, left, right) \
	VPBROADCASTD inputs, Y10; \
	VPMADDWD     Y8, Y10, Y11; \
	VPMADDWD     Y9, Y10, Y12; \
	VPADDD       Y11, left, left; \
	VPADDD       Y12, right, right

// func denseAVX2(out []float32, stride int, in []int16, inScales []float32, weights []int16, scales, bias []float32, depth int)
TEXT ·denseAVX2(SB), NOSPLIT, $0-160
	MOVQ out_base+0(FP), DI
	MOVQ stride+24(FP), R8
	MOVQ in_base+32(FP), SI
	MOVQ inScales_base+56(FP), BX
	MOVQ inScales_len+64(FP), CX
	MOVQ scales_base+104(FP), R12
	MOVQ bias_base+128(FP), R13
	MOVQ depth+152(FP), R9
	SHLQ $2, R8                   // bytes in a row of out
	SHLQ $1, R9                   // bytes in a row of in
	LEAQ (R9)(R9*2), R10          // bytes in three rows of in

	// R11 runs through the next panel at a quarter of the pace, so that it arrives from memory while this one is
	// in use. A prefetch past the end of the weights does no harm.
	MOVQ R9, R11
	SHLQ $4, R11
	ADDQ weights_base+80(FP), R11

rows:
	CLEAR_TILE
	MOVQ weights_base+80(FP), DX
	LEAQ (SI)(R9*1), AX           // the end of the first row

pairs:
	VMOVDQU    (DX), Y8
	VMOVDQU    32(DX), Y9
	PREFETCHT1 (R11)
	PAIR_AVX2((SI), Y0, Y1)
	PAIR_AVX2((SI)(R9*1), Y2, Y3)
	PAIR_AVX2((SI)(R9*2), Y4, Y5)
	PAIR_AVX2((SI)(R10*1), Y6, Y7)
	ADDQ       $64, DX
	ADDQ       $16, R11
	ADDQ       $4, SI
	CMPQ       SI, AX
	JB         pairs

	STORE_ROW(Y0, Y1, Y8, 32)
	STORE_ROW(Y2, Y3, Y8, 32)
	STORE_ROW(Y4, Y5, Y8, 32)
	STORE_ROW(Y6, Y7, Y8, 32)
	ADDQ R10, SI
	SUBQ $4, CX
	JG   rows
	VZEROUPPER
	RET

// PAIR_AVX512 is PAIR_AVX2 for two whole panels in Z8 and Z9. One instruction both multiplies and adds.
#define PAIR_AVX512(inputs, left, right) \
	VPBROADCASTD inputs, Z10; \
	VPDPWSSD     Z8, Z10, left; \
	VPDPWSSD     Z9, Z10, right

// denseAVX512 uses its registers as denseAVX2 does, and computes two panels.
//
// func denseAVX512(out []float32, stride int, in []int16, inScales []float32, weights []int16, scales, bias []float32, depth int)
TEXT ·denseAVX512(SB), NOSPLIT, $0-160
	MOVQ out_base+0(FP), DI
	MOVQ stride+24(FP), R8
	MOVQ in_base+32(FP), SI
	MOVQ inScales_base+56(FP), BX
	MOVQ inScales_len+64(FP), CX
	MOVQ scales_base+104(FP), R12
	MOVQ bias_base+128(FP), R13
	MOVQ depth+152(FP), R9
	SHLQ $2, R8
	SHLQ $1, R9
	LEAQ (R9)(R9*2), R10
	MOVQ R9, R14
	SHLQ $4, R14                  // bytes in a panel
	MOVQ weights_base+80(FP), R11
	LEAQ (R11)(R14*2), R11

rows:
	CLEAR_TILE
	MOVQ weights_base+80(FP), DX
	LEAQ (SI)(R9*1), AX

pairs:
	VMOVDQU32  (DX), Z8
	VMOVDQU32  (DX)(R14*1), Z9
	PREFETCHT1 (R11)
	PAIR_AVX512((SI), Z0, Z1)
	PAIR_AVX512((SI)(R9*1), Z2, Z3)
	PAIR_AVX512((SI)(R9*2), Z4, Z5)
	PAIR_AVX512((SI)(R10*1), Z6, Z7)
	ADDQ       $64, DX
	ADDQ       $32, R11
	ADDQ       $4, SI
	CMPQ       SI, AX
	JB         pairs

	STORE_ROW(Z0, Z1, Z8, 64)
	STORE_ROW(Z2, Z3, Z8, 64)
	STORE_ROW(Z4, Z5, Z8, 64)
	STORE_ROW(Z6, Z7, Z8, 64)
	ADDQ R10, SI
	SUBQ $4, CX
	JG   rows
	VZEROUPPER
	RET

// ADD_PRODUCTS multiplies one value of a by the row of b in Y8 and Y9, and adds to the sums of that value's row.
#define ADD_PRODUCTS(value, left, right) \
	VBROADCASTSS value, Y10; \
	VFMADD231PS  Y8, Y10, left; \
	VFMADD231PS  Y9, Y10, right

#define STORE_SUMS(left, right) \
	VMOVUPS left, (DI); \
	VMOVUPS right, 32(DI); \
	LEAQ    (DI)(R8*4), DI

// func tileAVX2(out, a, b []float32, outStride, aStride, bStride, depth int)
TEXT ·tileAVX2(SB), NOSPLIT, $0-104
	MOVQ out_base+0(FP), DI
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	MOVQ outStride+72(FP), R8
	MOVQ aStride+80(FP), R9
	MOVQ bStride+88(FP), R11
	MOVQ depth+96(FP), CX
	SHLQ $2, R9               // bytes in a row of a
	LEAQ (R9)(R9*2), R10      // bytes in three rows of a
	CLEAR_TILE

step:
	VMOVUPS (DX), Y8
	VMOVUPS 32(DX), Y9
	ADD_PRODUCTS((SI), Y0, Y1)
	ADD_PRODUCTS((SI)(R9*1), Y2, Y3)
	ADD_PRODUCTS((SI)(R9*2), Y4, Y5)
	ADD_PRODUCTS((SI)(R10*1), Y6, Y7)
	ADDQ    $4, SI
	LEAQ    (DX)(R11*4), DX
	DECQ    CX
	JG      step

	STORE_SUMS(Y0, Y1)
	STORE_SUMS(Y2, Y3)
	STORE_SUMS(Y4, Y5)
	STORE_SUMS(Y6, Y7)
	VZEROUPPER
	RET

// func dotAVX2(a []int16, b []int8) int32
TEXT ·dotAVX2(SB), NOSPLIT, $0-52
	MOVQ  a_base+0(FP), SI
	MOVQ  a_len+8(FP), CX
	MOVQ  b_base+24(FP), DX
	VPXOR Y0, Y0, Y0

step:
	VPMOVSXBW (DX), Y1
	VPMADDWD  (SI), Y1, Y1
	VPADDD    Y1, Y0, Y0
	ADDQ      $32, SI
	ADDQ      $16, DX
	SUBQ      $16, CX
	JG        step

	// Add up the eight lanes.
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	MOVL         AX, ret+48(FP)
	VZEROUPPER
	RET
