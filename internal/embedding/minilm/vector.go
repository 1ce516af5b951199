package minilm

import (
	"math"

	"daybook/internal/embedding/minilm/internal/kernel"
)

// A Vector stands for the meaning of a text.
type Vector [Dim]float32

// Dot returns the dot product of two vectors. For unit vectors, that is their cosine.
func (v *Vector) Dot(other *Vector) float32 {
	var sum float32
	for i := range v {
		sum += v[i] * other[i]
	}
	return sum
}

// Add adds other, times weight, to v.
func (v *Vector) Add(other *Vector, weight float32) {
	for i := range v {
		v[i] += weight * other[i]
	}
}

// Normalize scales v to a length of one. A vector of zeros stays as it is.
func (v *Vector) Normalize() {
	length := float32(math.Sqrt(float64(v.Dot(v))))
	if length == 0 {
		return
	}
	for i := range v {
		v[i] /= length
	}
}

// A Compact is a vector in a quarter of the space. It stands for Values times Scale. Its cosines are within about
// 0.002 of the vector's own.
type Compact struct {
	Values [Dim]int8
	Scale  float32
}

// Compact rounds v for storing.
func (v *Vector) Compact() Compact {
	var largest float32
	for _, x := range v {
		largest = max(largest, x, -x)
	}
	if largest == 0 {
		return Compact{}
	}
	c := Compact{Scale: largest / math.MaxInt8}
	for i, x := range v {
		c.Values[i] = int8(math.Round(float64(x / c.Scale)))
	}
	return c
}

// Vector returns the vector that c stands for.
func (c *Compact) Vector() Vector {
	var v Vector
	for i, x := range c.Values {
		v[i] = float32(x) * c.Scale
	}
	return v
}

// A Query is a vector in the form that is quickest to compare with many stored ones.
type Query struct {
	values [Dim]int16
	scale  float32
}

// Query readies v for comparing.
func (v *Vector) Query() *Query {
	q := new(Query)
	q.scale = kernel.Quantize(q.values[:], v[:])
	return q
}

// Dot returns the dot product of the query and a stored vector. For unit vectors, that is their cosine.
func (q *Query) Dot(stored *Compact) float32 {
	return float32(kernel.Dot(q.values[:], stored.Values[:])) * q.scale * stored.Scale
}
