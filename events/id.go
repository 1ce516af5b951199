package events

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"

	"github.com/oklog/ulid/v2"
)

// An ID names an event or a device. It is a ULID.
type ID [16]byte

// ParseID reads what ID.String wrote.
func ParseID(s string) (ID, error) {
	id, err := ulid.ParseStrict(s)
	return ID(id), err
}

// IsZero reports whether the ID is absent.
func (id ID) IsZero() bool { return id == ID{} }

// Compare orders IDs by their bytes.
func (id ID) Compare(other ID) int { return bytes.Compare(id[:], other[:]) }

// String returns the usual 26 characters, or "" for an absent ID.
func (id ID) String() string {
	if id.IsZero() {
		return ""
	}
	return ulid.ULID(id).String()
}

// A Key names a memory for life, without revealing its text.
type Key [16]byte

// KeyOf derives the key of a new memory. Since a view holds all three inputs, two clones that adopt
// the same file agree on its key, and a copy of an erased memory can be recognised.
func KeyOf(category Category, slug, createdAt string) Key {
	sum := sha256.Sum256([]byte(string(category) + "\x00" + slug + "\x00" + createdAt))
	return Key(sum[:len(Key{})])
}

// IsZero reports whether the key is absent.
func (k Key) IsZero() bool { return k == Key{} }

// Compare orders keys by their bytes.
func (k Key) Compare(other Key) int { return bytes.Compare(k[:], other[:]) }

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// A Hash is a SHA-256 sum.
type Hash [sha256.Size]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }
