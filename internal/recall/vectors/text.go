package vectors

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"unicode"

	"daybook/events"
	"daybook/internal/embedding/minilm"
)

// How much of a text is encoded. The time grows with the number of tokens.
const (
	probeTokens = 128
	bodyTokens  = 160
	cueTokens   = 48
	// Of a longer prompt only the ends are read, since people write around what they paste.
	headWords, tailWords = 64, 32
	endBytes             = 4 << 10
)

// bothEnds returns the start and the end of a long text.
func bothEnds(text string) string {
	if len(text) > 2*endBytes {
		text = text[:endBytes] + " " + text[len(text)-endBytes:]
	}
	words := strings.Fields(text)
	if len(words) > headWords+tailWords {
		words = slices.Delete(words, headWords, len(words)-tailWords)
	}
	return strings.Join(words, " ")
}

// readable reports whether most letters of a text are Latin. To the model, all texts in another script
// look much alike.
func readable(text string) bool {
	balance := 0
	for _, r := range text {
		if unicode.Is(unicode.Latin, r) {
			balance++
		} else if unicode.IsLetter(r) {
			balance--
		}
	}
	return balance > 0
}

// A source is the texts from which a memory's vector is computed.
type source struct {
	body string
	cues []string
}

func sourceOf(m *events.Memory) source {
	r := m.Record
	lines := []string{r.Title}
	for _, section := range r.Sections() {
		for _, line := range section.Lines {
			if !section.Fixed && strings.TrimRight(line, ".") != r.Title {
				lines = append(lines, line)
			}
		}
	}
	lines = append(lines, strings.Join(slices.Concat(r.Topics(), r.RelatedFiles), ", "))
	return source{strings.Join(lines, "\n"), m.Notes.Cues}
}

// A digest stands for a source.
type digest [16]byte

func (s source) digest() digest {
	sum := sha256.Sum256([]byte(s.body + "\x00" + strings.Join(s.cues, "\x00")))
	return digest(sum[:len(digest{})])
}

// encode returns the memory's vector, in which its own text and its cues count equally. It is zero for a
// text that the model cannot read.
func (s source) encode(ctx context.Context, model *minilm.Model) (minilm.Compact, error) {
	if !readable(s.body) {
		return minilm.Compact{}, nil
	}
	v, err := model.Encode(ctx, s.body, bodyTokens)
	if err != nil {
		return minilm.Compact{}, err
	}
	var cues minilm.Vector
	for _, cue := range s.cues {
		one, err := model.Encode(ctx, cue, cueTokens)
		if err != nil {
			return minilm.Compact{}, err
		}
		cues.Add(&one, 1)
	}
	cues.Normalize()
	v.Add(&cues, 1)
	v.Normalize()
	return v.Compact(), nil
}
