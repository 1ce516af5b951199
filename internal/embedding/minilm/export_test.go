//go:build model

package minilm

// Tokenize returns the ids that Encode gives the model.
func (m *Model) Tokenize(text string) []int { return m.weights.vocabulary.Tokenize(text, MaxTokens) }
