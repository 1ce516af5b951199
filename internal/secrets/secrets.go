// Package secrets removes credentials from text, by gitleaks' default rules and one for URLs, and what
// stands inside <private> tags. What it removes is never returned: callers learn only the names of the
// rules that matched.
package secrets

import (
	"cmp"
	"slices"
	"strings"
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
	var texts []string
	v.Rewrite(func(s string) string {
		if public := MaskPrivate(s); public != s {
			s, rules = public, []string{privateRule}
		}
		if !sc.has(s) {
			texts = append(texts, s)
		}
		return s
	})
	if len(texts) == 0 {
		return rules
	}
	var found []string
	for _, finding := range find(strings.Join(texts, separator)) {
		rules = append(rules, finding.RuleID)
		found = slices.AppendSeq(found, strings.SplitSeq(finding.Secret, separator))
	}
	if len(found) == 0 {
		sc.add(texts)
		return rules
	}

	slices.SortFunc(found, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range found {
		if secret = strings.Trim(secret, "\n\x00"); secret != "" {
			pairs = append(pairs, secret, Mask)
		}
	}
	v.Rewrite(strings.NewReplacer(pairs...).Replace)
	slices.Sort(rules)
	return slices.Compact(rules)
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
