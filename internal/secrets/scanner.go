package secrets

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
)

// A Scanner remembers texts that had no secret. The same text is checked on its way in, as a proposal
// and again in each revision, and a scan costs far more than a hash. It is safe for concurrent use.
type Scanner struct {
	capacity int
	seed     maphash.Seed
	mu       sync.RWMutex
	clean    map[uint64]struct{}
}

// NewScanner returns a Scanner that remembers about so many texts.
func NewScanner(capacity int) *Scanner {
	return &Scanner{capacity: capacity, seed: maphash.MakeSeed(), clean: map[uint64]struct{}{}}
}

// recent is the Scanner that Redact uses.
var recent = NewScanner(1 << 16)

// Scan returns the rules that find a secret in v, and changes nothing. A value that Redact has cleaned must
// pass on every machine. Which texts are scanned together depends on the cache, so Scan ignores a finding that
// appears only when texts are joined, except for a private key.
func (sc *Scanner) Scan(v Value) (rules []string) {
	together := sc.redact(unchanging{v})
	if len(together) == 0 {
		return nil
	}
	v.Rewrite(func(s string) string {
		alone := String(s)
		if found := sc.redact(&alone); string(alone) != s {
			rules = append(rules, found...)
		}
		return s
	})
	if slices.Contains(together, keyRule) {
		rules = append(rules, keyRule)
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// unchanging shows a value's texts, and ignores what is made of them.
type unchanging struct{ Value }

func (u unchanging) Rewrite(change func(string) string) {
	u.Value.Rewrite(func(s string) string {
		change(s)
		return s
	})
}

func (sc *Scanner) has(s string) bool {
	if s == "" {
		return true
	}
	sc.mu.RLock()
	defer sc.mu.RUnlock()
	_, ok := sc.clean[maphash.String(sc.seed, s)]
	return ok
}

func (sc *Scanner) add(texts []string) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	if len(sc.clean) > sc.capacity {
		clear(sc.clean)
	}
	for _, s := range texts {
		// A key's first or last line is harmless alone, but the key is not found without it.
		if !strings.Contains(s, "-----") {
			sc.clean[maphash.String(sc.seed, s)] = struct{}{}
		}
	}
}
