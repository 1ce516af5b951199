package wordpiece

import "unicode/utf8"

const (
	// maxWordRunes is the length past which BERT takes a word as unknown.
	maxWordRunes = 100
	// maxTextBytes bounds the work on a text that yields few tokens, such as a megabyte of spaces.
	maxTextBytes = 64 << 10
	// continuation comes before each piece of a word but the first.
	continuation = "##"
)

// Tokenize returns the ids of the first tokens of text, between the start and end markers. It returns at most limit
// ids, and always the two markers. A marker that is spelled out in the text is read as ordinary text.
func (v Vocabulary) Tokenize(text string, limit int) []int {
	ids := []int{v.marker(start)}
	room := max(limit-1, 1)
	for word := range words(text[:min(len(text), maxTextBytes)]) {
		ids = v.appendWord(ids, word)
		if len(ids) >= room {
			ids = ids[:room]
			break
		}
	}
	return append(ids, v.marker(end))
}

// Knows reports whether text is one word that is a piece by itself.
func (v Vocabulary) Knows(text string) bool {
	// A limit of four leaves room for a second token to show.
	ids := v.Tokenize(text, 4)
	return len(ids) == 3 && ids[1] != v.marker(unknown)
}

// appendWord spells a word from left to right, each time with the longest piece that fits.
func (v Vocabulary) appendWord(ids []int, word []byte) []int {
	if utf8.RuneCount(word) > maxWordRunes {
		return append(ids, v.marker(unknown))
	}
	before := len(ids)
	for prefix := ""; len(word) > 0; prefix = continuation {
		id, size := v.longestPiece(prefix, word)
		if size == 0 {
			return append(ids[:before], v.marker(unknown))
		}
		ids = append(ids, id)
		word = word[size:]
	}
	return ids
}

// longestPiece finds the longest piece that is prefix and then the first size bytes of word. Size is 0 if none is.
func (v Vocabulary) longestPiece(prefix string, word []byte) (id, size int) {
	var piece [pieceSize]byte
	copy(piece[:], prefix)
	for size := copy(piece[len(prefix):], word); size > 0; size-- {
		if id, ok := v.find(piece[:len(prefix)+size]); ok {
			return id, size
		}
	}
	return 0, 0
}
