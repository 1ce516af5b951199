package minilm

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"daybook/internal/embedding/minilm/internal/kernel"
	"daybook/internal/embedding/minilm/internal/wordpiece"
)

// Prepare converts the model's published model.safetensors and vocab.txt into the file that Open maps.
func Prepare(dst io.Writer, safetensors io.ReaderAt, vocab io.Reader) error {
	list, err := io.ReadAll(vocab)
	if err != nil {
		return fmt.Errorf("read the vocabulary: %w", err)
	}
	vocabulary, err := wordpiece.Compile(string(list))
	if err != nil {
		return err
	}
	tensors, err := openTensors(safetensors)
	if err != nil {
		return err
	}
	layers := 0
	for tensors.has(layerPrefix(layers) + "output.dense.weight") {
		layers++
	}

	h := newHeader(layers, vocabulary.Len())
	content := make([]byte, h.fileSize())
	if _, err := binary.Encode(content, binary.NativeEndian, h); err != nil {
		return err
	}
	w := h.locate(content)
	w.embedding.load(tensors)
	for i := range w.layers {
		w.layers[i].load(tensors, layerPrefix(i))
	}
	loadWords(w.words, tensors)
	copy(w.vocabulary, vocabulary)
	if tensors.err != nil {
		return tensors.err
	}

	end := len(content) - crc32.Size
	binary.NativeEndian.PutUint32(content[end:], crc32.Checksum(content[:end], castagnoli))
	_, err = dst.Write(content)
	return err
}

func layerPrefix(i int) string { return fmt.Sprintf("encoder.layer.%d.", i) }

func (e *embedding) load(tensors *tensorFile) {
	positions := tensors.read("embeddings.position_embeddings.weight", MaxTokens*Dim)
	// Every token is of the first type, so that type's embedding can be added in advance.
	tokenType := tensors.read("embeddings.token_type_embeddings.weight", Dim)
	for p := range MaxTokens {
		for i := range Dim {
			e.Positions[p][i] = positions[p*Dim+i] + tokenType[i]
		}
	}
	e.Norm.load(tensors, "embeddings.LayerNorm")
}

func (n *norm) load(tensors *tensorFile, name string) {
	copy(n.Gain[:], tensors.read(name+".weight", Dim))
	copy(n.Bias[:], tensors.read(name+".bias", Dim))
}

func (l *layer) load(tensors *tensorFile, prefix string) {
	attend, merge, expand, contract := l.denseLayers()
	loadDense(attend, tensors, prefix+"attention.self.query", prefix+"attention.self.key", prefix+"attention.self.value")
	loadDense(merge, tensors, prefix+"attention.output.dense")
	loadDense(expand, tensors, prefix+"intermediate.dense")
	loadDense(contract, tensors, prefix+"output.dense")
	l.MergeNorm.load(tensors, prefix+"attention.output.LayerNorm")
	l.ContractNorm.load(tensors, prefix+"output.LayerNorm")

	// Attention divides its scores by this root. Dividing the queries in advance has the same effect.
	root := float32(math.Sqrt(headDim))
	for i := range Dim {
		attend.Scales[i] /= root
		attend.Bias[i] /= root
	}
}

// loadDense fills w with the named dense layers, so that its outputs are theirs one after another.
func loadDense(w kernel.Weights, tensors *tensorFile, names ...string) {
	var rows, bias []float32
	for _, name := range names {
		rows = append(rows, tensors.read(name+".weight", len(w.Panels)/len(names))...)
		bias = append(bias, tensors.read(name+".bias", len(w.Bias)/len(names))...)
	}
	depth := len(w.Panels) / len(w.Scales)
	quantized := make([]int16, len(rows))
	for i := range w.Scales {
		w.Scales[i] = kernel.Quantize(quantized[i*depth:], rows[i*depth:][:depth])
	}
	copy(w.Panels, kernel.Pack(quantized, depth))
	copy(w.Bias, bias)
}

func loadWords(words []word, tensors *tensorFile) {
	rows := tensors.read("embeddings.word_embeddings.weight", len(words)*Dim)
	for i := range words {
		words[i].Scale = kernel.Quantize(words[i].Values[:], rows[i*Dim:][:Dim])
	}
}
