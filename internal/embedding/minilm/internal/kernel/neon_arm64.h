// Go's assembler lacks these NEON instructions, so each macro spells out an encoding from the Arm architecture
// manual. The operands are numbers of V registers. As elsewhere in Go's assembly, the destination comes last.

#define ENCODE(bits, m, n, d) WORD $((bits) | ((m)<<16) | ((n)<<5) | (d))

// These work on four float32 lanes, and set d to n op m.
#define VFADD(m, n, d) ENCODE(0x4e20d400, m, n, d)
#define VFSUB(m, n, d) ENCODE(0x4ea0d400, m, n, d)
#define VFMUL(m, n, d) ENCODE(0x6e20dc00, m, n, d)
#define VFDIV(m, n, d) ENCODE(0x6e20fc00, m, n, d)
#define VFMAX(m, n, d) ENCODE(0x4e20f400, m, n, d)
#define VFMIN(m, n, d) ENCODE(0x4ea0f400, m, n, d)

// These combine neighbouring lanes. Applied twice to one register, they leave its sum or maximum in every lane.
#define VFADDP(m, n, d) ENCODE(0x6e20d400, m, n, d)
#define VFMAXP(m, n, d) ENCODE(0x6e20f400, m, n, d)

#define VFSQRT(n, d) ENCODE(0x6ea1f800, 0, n, d)

// VSCVTF converts int32 lanes to float32. VFCVTNS converts them back, to the nearest integer.
#define VSCVTF(n, d) ENCODE(0x4e21d800, 0, n, d)
#define VFCVTNS(n, d) ENCODE(0x4e21a800, 0, n, d)

// VSQXTN narrows four int32 lanes to int16, in the lower half of d.
#define VSQXTN(n, d) ENCODE(0x0e614800, 0, n, d)

// VSXTL widens the lower eight int8 lanes to int16.
#define VSXTL(n, d) ENCODE(0x0f08a400, 0, n, d)

// VSMLAL multiplies the lower four int16 lanes of n and m, and adds to the int32 lanes of d. VSMLAL2 takes the upper four.
#define VSMLAL(m, n, d) ENCODE(0x0e608000, m, n, d)
#define VSMLAL2(m, n, d) ENCODE(0x4e608000, m, n, d)

// These multiply by lane i of m alone, where m is below 16.
#define LANE(i) ((((i)&3)<<20) | (((i)>>2)<<11))
#define VSMLAL_LANE(m, i, n, d) ENCODE(0x0f402000 | LANE(i), m, n, d)
#define VSMLAL2_LANE(m, i, n, d) ENCODE(0x4f402000 | LANE(i), m, n, d)
