// The functions of one row. portable.go says what each computes.
//
// Each makes one or more passes over the row at SI, with the index in AX and the length in CX.

#include "go_asm.h"
#include "textflag.h"

#define CONSTANT(field, to) VBROADCASTSS ·constants+field(SB), to

// NEXT moves on by eight values, and repeats the pass until the row ends. It leaves AX at zero for the next pass.
#define NEXT(pass) \
	ADDQ $8, AX; \
	CMPQ AX, CX; \
	JB   pass; \
	XORQ AX, AX

// REDUCE combines the eight lanes of Y0 with op, and leaves the result in all of them. It overwrites Y1.
#define REDUCE(op) \
	VPERM2F128 $1, Y0, Y0, Y1; \
	op         Y1, Y0, Y0; \
	VPERMILPS  $0x4e, Y0, Y1; \
	op         Y1, Y0, Y0; \
	VPERMILPS  $0xb1, Y0, Y1; \
	op         Y1, Y0, Y0

// LOAD_EXP fills Y7 to Y15 with the constants that EXP needs. Y10 holds 1.
#define LOAD_EXP \
	CONSTANT(constantTable_log2e, Y7); \
	CONSTANT(constantTable_lowest, Y8); \
	CONSTANT(constantTable_highest, Y9); \
	CONSTANT(constantTable_one, Y10); \
	CONSTANT(constantTable_term1, Y11); \
	CONSTANT(constantTable_term2, Y12); \
	CONSTANT(constantTable_term3, Y13); \
	CONSTANT(constantTable_term4, Y14); \
	CONSTANT(constantTable_term5, Y15)

// EXP sets Y3 to exp(Y1), by the method in constants.go. It leaves the fraction in Y1 and the integer in Y2.
#define EXP \
	VMULPS      Y7, Y1, Y1; \
	VMAXPS      Y8, Y1, Y1; \
	VMINPS      Y9, Y1, Y1; \
	VCVTPS2DQ   Y1, Y2; \
	VCVTDQ2PS   Y2, Y3; \
	VSUBPS      Y3, Y1, Y1; \
	VMOVAPS     Y15, Y3; \
	VFMADD213PS Y14, Y1, Y3; \
	VFMADD213PS Y13, Y1, Y3; \
	VFMADD213PS Y12, Y1, Y3; \
	VFMADD213PS Y11, Y1, Y3; \
	VFMADD213PS Y10, Y1, Y3; \
	VPSLLD      $23, Y2, Y2; \
	VPADDD      Y2, Y3, Y3

// func quantizeAVX2(out []int16, row []float32) float32
TEXT ·quantizeAVX2(SB), NOSPLIT, $0-52
	MOVQ   out_base+0(FP), DI
	MOVQ   row_base+24(FP), SI
	MOVQ   row_len+32(FP), CX
	XORQ   AX, AX
	VXORPS Y0, Y0, Y0

squares:
	VMOVUPS     (SI)(AX*4), Y1
	VFMADD231PS Y1, Y1, Y0
	NEXT(squares)

	REDUCE(VADDPS)
	CONSTANT(constantTable_epsilon, Y1)
	CONSTANT(constantTable_quantizedLength, Y2)
	VADDPS  Y1, Y0, Y0
	VSQRTPS Y0, Y0              // the row's length
	VDIVPS  Y2, Y0, Y3          // the scale
	VDIVPS  Y0, Y2, Y0          // its reciprocal
	VMOVSS  X3, ret+48(FP)

round:
	VMULPS       (SI)(AX*4), Y0, Y1
	VCVTPS2DQ    Y1, Y1
	VEXTRACTI128 $1, Y1, X2
	VPACKSSDW    X2, X1, X1
	VMOVDQU      X1, (DI)(AX*2)
	NEXT(round)
	VZEROUPPER
	RET

// func normalizeAVX2(row, residual, gain, bias []float32)
TEXT ·normalizeAVX2(SB), NOSPLIT, $0-96
	MOVQ         row_base+0(FP), SI
	MOVQ         row_len+8(FP), CX
	MOVQ         residual_base+24(FP), DX
	MOVQ         gain_base+48(FP), R8
	MOVQ         bias_base+72(FP), R9
	XORQ         AX, AX
	VXORPS       Y0, Y0, Y0
	VCVTSI2SSQ   CX, X0, X4
	VBROADCASTSS X4, Y4       // the number of values

sum:
	VMOVUPS (SI)(AX*4), Y1
	VADDPS  (DX)(AX*4), Y1, Y1
	VMOVUPS Y1, (SI)(AX*4)
	VADDPS  Y1, Y0, Y0
	NEXT(sum)

	REDUCE(VADDPS)
	VDIVPS Y4, Y0, Y5 // the mean
	VXORPS Y0, Y0, Y0

squares:
	VMOVUPS     (SI)(AX*4), Y1
	VSUBPS      Y5, Y1, Y1
	VMOVUPS     Y1, (SI)(AX*4)
	VFMADD231PS Y1, Y1, Y0
	NEXT(squares)

	REDUCE(VADDPS)
	CONSTANT(constantTable_epsilon, Y1)
	CONSTANT(constantTable_one, Y2)
	VDIVPS  Y4, Y0, Y0
	VADDPS  Y1, Y0, Y0
	VSQRTPS Y0, Y0
	VDIVPS  Y0, Y2, Y0 // the reciprocal of the standard deviation

scale:
	VMULPS  (SI)(AX*4), Y0, Y1
	VMULPS  (R8)(AX*4), Y1, Y1
	VADDPS  (R9)(AX*4), Y1, Y1
	VMOVUPS Y1, (SI)(AX*4)
	NEXT(scale)
	VZEROUPPER
	RET

// func softmaxAVX2(row []float32)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-24
	MOVQ    row_base+0(FP), SI
	MOVQ    row_len+8(FP), CX
	XORQ    AX, AX
	LOAD_EXP
	VMOVUPS (SI), Y0

highest:
	VMAXPS (SI)(AX*4), Y0, Y0
	NEXT(highest)

	REDUCE(VMAXPS)
	VMOVAPS Y0, Y4
	VXORPS  Y0, Y0, Y0

sum:
	VMOVUPS (SI)(AX*4), Y1
	VSUBPS  Y4, Y1, Y1
	EXP
	VMOVUPS Y3, (SI)(AX*4)
	VADDPS  Y3, Y0, Y0
	NEXT(sum)

	REDUCE(VADDPS)
	VDIVPS Y0, Y10, Y0 // the reciprocal of the sum

scale:
	VMULPS  (SI)(AX*4), Y0, Y1
	VMOVUPS Y1, (SI)(AX*4)
	NEXT(scale)
	VZEROUPPER
	RET

// func geluAVX2(row []float32)
TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ row_base+0(FP), SI
	MOVQ row_len+8(FP), CX
	XORQ AX, AX
	LOAD_EXP
	CONSTANT(constantTable_geluLinear, Y4)
	CONSTANT(constantTable_geluCubic, Y5)

apply:
	VMOVUPS     (SI)(AX*4), Y0
	VMULPS      Y0, Y0, Y1
	VFMADD213PS Y4, Y5, Y1
	VMULPS      Y0, Y1, Y1     // x * (geluLinear + geluCubic*x*x)
	EXP
	VADDPS      Y10, Y3, Y3
	VDIVPS      Y3, Y0, Y0
	VMOVUPS     Y0, (SI)(AX*4)
	NEXT(apply)
	VZEROUPPER
	RET
