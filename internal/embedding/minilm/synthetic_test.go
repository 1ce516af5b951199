package minilm

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A synthetic model has the real one's widths, random weights, two layers and a few words.
type synthetic map[string][]float32

const (
	syntheticLayers = 2
	syntheticVocab  = "[UNK]\n[CLS]\n[SEP]\nrun\nthe\ntest\n##s\nagain\n"
)

func newSynthetic() synthetic {
	s := synthetic{}
	source := rand.New(rand.NewPCG(1, 2))
	fill := func(name string, n int, mean, spread float64) {
		values := make([]float32, n)
		for i := range values {
			values[i] = float32(mean + spread*source.NormFloat64())
		}
		s[name] = values
	}
	addNorm := func(name string) {
		fill(name+".weight", Dim, 1, 0.2)
		fill(name+".bias", Dim, 0, 0.2)
	}
	addDense := func(name string, in, out int) {
		fill(name+".weight", in*out, 0, 1.5/math.Sqrt(float64(in)))
		fill(name+".bias", out, 0, 0.2)
	}
	fill("embeddings.word_embeddings.weight", strings.Count(syntheticVocab, "\n")*Dim, 0, 1)
	fill("embeddings.position_embeddings.weight", 512*Dim, 0, 1)
	fill("embeddings.token_type_embeddings.weight", 2*Dim, 0, 1)
	addNorm("embeddings.LayerNorm")
	for i := range syntheticLayers {
		prefix := layerPrefix(i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			addDense(prefix+"attention."+name, Dim, Dim)
		}
		addNorm(prefix + "attention.output.LayerNorm")
		addDense(prefix+"intermediate.dense", Dim, innerDim)
		addDense(prefix+"output.dense", innerDim, Dim)
		addNorm(prefix + "output.LayerNorm")
	}
	return s
}

func (s synthetic) safetensors(t *testing.T) []byte {
	t.Helper()
	var data bytes.Buffer
	index := map[string]tensorEntry{}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		start := data.Len()
		require.NoError(t, binary.Write(&data, binary.LittleEndian, s[name]))
		index[name] = tensorEntry{Type: "F32", Offsets: [2]int64{int64(start), int64(data.Len())}}
	}
	text, err := json.Marshal(index)
	require.NoError(t, err)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data.Bytes())
}

// encode is BERT as its paper gives it, in float64, with no packing, padding or approximation.
func (s synthetic) encode(ids []int) Vector {
	states := make([][]float64, len(ids))
	for t, id := range ids {
		states[t] = make([]float64, Dim)
		for i := range Dim {
			states[t][i] = float64(s["embeddings.word_embeddings.weight"][id*Dim+i] +
				s["embeddings.position_embeddings.weight"][t*Dim+i] + s["embeddings.token_type_embeddings.weight"][i])
		}
		states[t] = s.addAndNormalize("embeddings.LayerNorm", states[t], make([]float64, Dim))
	}
	for i := range syntheticLayers {
		s.applyLayer(layerPrefix(i), states)
	}
	var sum Vector
	for _, state := range states {
		for i, x := range state {
			sum[i] += float32(x)
		}
	}
	sum.Normalize()
	return sum
}

func (s synthetic) applyLayer(prefix string, states [][]float64) {
	var keys, values [][]float64
	for _, state := range states {
		keys = append(keys, s.dense(prefix+"attention.self.key", state))
		values = append(values, s.dense(prefix+"attention.self.value", state))
	}
	for t, state := range states {
		attended := attention(s.dense(prefix+"attention.self.query", state), keys, values)
		state = s.addAndNormalize(prefix+"attention.output.LayerNorm", state, s.dense(prefix+"attention.output.dense", attended))
		inner := s.dense(prefix+"intermediate.dense", state)
		for i, x := range inner {
			inner[i] = x * (1 + math.Erf(x/math.Sqrt2)) / 2
		}
		states[t] = s.addAndNormalize(prefix+"output.LayerNorm", state, s.dense(prefix+"output.dense", inner))
	}
}

func attention(query []float64, keys, values [][]float64) []float64 {
	out := make([]float64, Dim)
	for first := 0; first < Dim; first += headDim {
		var total float64
		for t := range keys {
			var score float64
			for i := first; i < first+headDim; i++ {
				score += query[i] * keys[t][i]
			}
			weight := math.Exp(score / math.Sqrt(headDim))
			total += weight
			for i := first; i < first+headDim; i++ {
				out[i] += weight * values[t][i]
			}
		}
		for i := first; i < first+headDim; i++ {
			out[i] /= total
		}
	}
	return out
}

func (s synthetic) dense(name string, in []float64) []float64 {
	var out []float64
	weights := s[name+".weight"]
	for o, bias := range s[name+".bias"] {
		sum := float64(bias)
		for i, x := range in {
			sum += x * float64(weights[o*len(in)+i])
		}
		out = append(out, sum)
	}
	return out
}

func (s synthetic) addAndNormalize(name string, a, b []float64) []float64 {
	var mean, variance float64
	for i := range a {
		mean += (a[i] + b[i]) / Dim
	}
	for i := range a {
		centered := a[i] + b[i] - mean
		variance += centered * centered / Dim
	}
	out := make([]float64, Dim)
	for i := range a {
		out[i] = (a[i]+b[i]-mean)/math.Sqrt(variance)*float64(s[name+".weight"][i]) + float64(s[name+".bias"][i])
	}
	return out
}
