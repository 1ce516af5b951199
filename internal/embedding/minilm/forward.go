package minilm

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"daybook/internal/embedding/minilm/internal/kernel"
)

// A pass holds the working memory for one text, about 12 KB for each token. Its matrices have a row for each token,
// and then rows of padding that fill the last tile. No token attends to those, so they do not change the result.
type pass struct {
	tokens int
	rows   int // tokens, rounded up to whole tiles

	state     []float32 // rows of Dim: what the layers hand on
	update    []float32 // rows of Dim: what half a layer adds to the state
	wide      []float32 // rows of up to innerDim: the queries, keys and values, or the expanded state
	quantized kernel.Rows

	// These serve one attention head at a time.
	keys   []float32 // a column for each token
	values []float32 // a row for each token
	scores []float32 // a row for each query of one tile
}

// passes lets texts in quick succession share working memory, and lets the collector free it afterwards.
var passes = sync.Pool{New: func() any { return new(pass) }}

// forward runs the model on token ids, and returns the mean of the tokens' last states at unit length.
func (w *weights) forward(ctx context.Context, ids []int) (Vector, error) {
	p := passes.Get().(*pass)
	defer passes.Put(p)
	p.resize(len(ids))

	p.embed(w, ids)
	for i := range w.layers {
		if err := ctx.Err(); err != nil {
			return Vector{}, err
		}
		p.apply(&w.layers[i])
	}

	var sum Vector
	for t := range p.tokens {
		sum.Add((*Vector)(row(p.state, t)), 1)
	}
	if squares := float64(sum.Dot(&sum)); math.IsNaN(squares) || math.IsInf(squares, 0) {
		return Vector{}, fmt.Errorf("%w: it gives values that are not numbers", ErrDamaged)
	}
	sum.Normalize()
	return sum, nil
}

func (p *pass) resize(tokens int) {
	p.tokens = tokens
	p.rows = roundUp(tokens, kernel.TileRows)
	p.state = resized(p.state, p.rows*Dim)
	p.update = resized(p.update, p.rows*Dim)
	p.wide = resized(p.wide, p.rows*innerDim)
	p.quantized.Values = resized(p.quantized.Values, p.rows*innerDim)
	p.quantized.Scales = resized(p.quantized.Scales, p.rows)
	columns := roundUp(tokens, kernel.Lanes)
	p.keys = resized(p.keys, headDim*columns)
	p.values = resized(p.values, tokens*headDim)
	p.scores = resized(p.scores, kernel.TileRows*columns)
}

// embed sets each token's state from its word and its position.
func (p *pass) embed(w *weights, ids []int) {
	for t, id := range ids {
		state, word := row(p.state, t), &w.words[id]
		for i, value := range &word.Values {
			state[i] = float32(value) * word.Scale
		}
		kernel.Normalize(state, w.embedding.Positions[t][:], w.embedding.Norm.Gain[:], w.embedding.Norm.Bias[:])
	}
	clear(p.state[p.tokens*Dim:])
}

// apply runs one layer: attention, and then the feed-forward network.
func (p *pass) apply(l *layer) {
	attend, merge, expand, contract := l.denseLayers()

	p.dense(p.wide, p.state, attend)
	for head := range heads {
		p.attend(head)
	}
	p.dense(p.update, p.update, merge)
	p.addUpdate(&l.MergeNorm)

	p.dense(p.wide, p.state, expand)
	kernel.GELU(p.wide)
	p.dense(p.update, p.wide, contract)
	p.addUpdate(&l.ContractNorm)
}

// dense applies a dense layer to each row of in. It works on a quantized copy, so out may be in.
func (p *pass) dense(out, in []float32, w kernel.Weights) {
	depth := len(w.Panels) / len(w.Scales)
	for r := range p.rows {
		p.quantized.Scales[r] = kernel.Quantize(p.quantized.Values[r*depth:], in[r*depth:][:depth])
	}
	kernel.Dense(out, p.quantized, w)
}

// attend runs one attention head on the queries, keys and values in p.wide. It writes the head's columns of p.update.
func (p *pass) attend(head int) {
	const stride = 3 * Dim
	first := head * headDim
	columns := roundUp(p.tokens, kernel.Lanes)
	keys := kernel.Matrix{Values: p.keys, Stride: columns}
	values := kernel.Matrix{Values: p.values, Stride: headDim}
	scores := kernel.Matrix{Values: p.scores, Stride: columns}

	for t := range p.tokens {
		token := p.wide[t*stride+first:]
		for i, key := range token[Dim:][:headDim] {
			keys.Values[i*columns+t] = key
		}
		copy(values.Values[t*headDim:], token[2*Dim:][:headDim])
	}

	for r := 0; r < p.rows; r += kernel.TileRows {
		queries := kernel.Matrix{Values: p.wide[r*stride+first:], Stride: stride}
		kernel.Multiply(scores, queries, keys, headDim, columns)
		for query := range kernel.TileRows {
			queryScores := scores.Values[query*columns:][:columns]
			// The columns past the last token must get no weight.
			for t := p.tokens; t < columns; t++ {
				queryScores[t] = float32(math.Inf(-1))
			}
			kernel.Softmax(queryScores)
		}
		result := kernel.Matrix{Values: p.update[r*Dim+first:], Stride: Dim}
		kernel.Multiply(result, scores, values, p.tokens, headDim)
	}
}

// addUpdate adds p.update to the state, and normalizes the sum.
func (p *pass) addUpdate(n *norm) {
	for t := range p.tokens {
		kernel.Normalize(row(p.state, t), row(p.update, t), n.Gain[:], n.Bias[:])
	}
}

func row(matrix []float32, i int) []float32 { return matrix[i*Dim:][:Dim] }

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// resized returns a slice of n values, in the memory of s if they fit.
func resized[T int16 | float32](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
