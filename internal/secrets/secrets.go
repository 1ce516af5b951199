// Package secrets removes credentials from prose, and what stands inside <private> tags. It knows a token by
// its format, from gitleaks' rules and a few of its own, and a password by the words around it.
//
// A scan takes time in proportion to its text, and a text that was redacted stays as it is when redacted again.
// What is removed is never returned: callers learn only the names of the rules that matched.
package secrets

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Mask stands where a secret was.
const Mask = "[REDACTED]"

// separator joins texts for one scan. Only the rules for multi-line keys match across it, which
// catches a key that was pasted as a list of lines.
const separator = "\n\x00\n"

// A Value is anything that can pass each piece of its free text through a function.
type Value interface {
	Rewrite(change func(string) string)
}

// Redact masks the private parts of v, and every secret wherever else in v it also occurs. It returns
// the rules that matched, and is safe for concurrent use.
func Redact(v Value) (rules []string) { return recent.redact(v) }

func (sc *Scanner) redact(v Value) (rules []string) {
	// A mask can lay bare what stood next to a secret, so what has changed is searched again.
	const mostRounds = 4
	for range mostRounds {
		var texts []string
		v.Rewrite(func(s string) string {
			if public := MaskPrivate(s); public != s {
				s, rules = public, append(rules, privateRule)
			}
			if !sc.has(s) {
				texts = append(texts, s)
			}
			return s
		})
		if len(texts) == 0 {
			break
		}
		found := find(strings.Join(texts, separator))
		if len(found) == 0 {
			sc.add(texts)
			break
		}
		for _, f := range found {
			rules = append(rules, f.rule)
		}
		v.Rewrite(masker(texts, found))
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// masker returns the function that masks what was found in texts when they were joined.
func masker(texts []string, found []finding) func(string) string {
	masked := map[string]string{}
	var secrets []string
	offset := 0
	for _, text := range texts {
		var kept strings.Builder
		resume := 0
		for len(found) > 0 && found[0].start < offset+len(text) {
			start, end := max(0, found[0].start-offset), found[0].end-offset
			if secret := text[start:max(start, min(end, len(text)))]; secret != "" {
				kept.WriteString(text[resume:start] + Mask)
				secrets, resume = append(secrets, secret), start+len(secret)
			}
			if end > len(text) { // a key goes on in the next text
				break
			}
			found = found[1:]
		}
		if resume > 0 {
			masked[text] = kept.String() + text[resume:]
		}
		offset += len(text) + len(separator)
	}

	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		const longest = 1024 // a Replacer can take quadratic time to prepare for one text
		if len(secret) <= longest && isDistinctive(secret) {
			pairs = append(pairs, secret, Mask)
		}
	}
	elsewhere := strings.NewReplacer(pairs...)
	return func(s string) string { return elsewhere.Replace(cmp.Or(masked[s], s)) }
}

// isDistinctive reports whether a secret is unlikely to occur by chance, as a plain word or a number does.
func isDistinctive(secret string) bool {
	const short, long = 6, 16
	return len(secret) >= long || len(secret) >= short && strings.ContainsFunc(secret, unicode.IsLetter) && looksLikePassword(secret)
}

// Text returns s with its secrets masked.
func Text(s string) string {
	Redact((*String)(&s))
	return s
}

// String is one text as a Value.
type String string

// Rewrite passes the text through change.
func (s *String) Rewrite(change func(string) string) { *s = String(change(string(*s))) }
