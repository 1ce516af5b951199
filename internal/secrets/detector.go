package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zricethezav/gitleaks/v8/detect"
	"github.com/zricethezav/gitleaks/v8/report"
)

const (
	// genericRule finds any value that is assigned to a name such as "token". Everyday words set it off.
	genericRule = "generic-api-key"
	// namePrefix begins that rule. It may match nothing, so it never decides whether the rule matches,
	// but it takes most of a scan's time.
	namePrefix = `[\w.-]{0,50}?`
)

// A rule is one of gitleaks' rules, as a detector of its own that is built when a text first needs it.
// One detector for all of them would hold 5 MB in every idle service.
type rule struct {
	keywords []string
	// assignment, if set, must match at a keyword before the rule is worth running.
	assignment *regexp.Regexp
	detector   func() *detect.Detector
}

// A ruleSet finds the rules that a text needs, by their keywords.
type ruleSet struct {
	all      []*rule
	keywords [1 << 12][]keyword // by bucket
}

type keyword struct {
	word string
	rule *rule
}

// bucket hashes the first two bytes of a keyword, or of a text that may start with one.
func bucket(s string) int { return (int(s[0])<<5 ^ int(s[1])) % len(ruleSet{}.keywords) }

var allRules = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{all: readRules()}
	for _, r := range set.all {
		for _, word := range r.keywords {
			set.keywords[bucket(word)] = append(set.keywords[bucket(word)], keyword{word, r})
		}
	}
	return set
})

// Warm reads the rules, so that the first write need not wait for that.
func Warm() { allRules() }

// triggeredBy returns the rules that could match a text.
func (set *ruleSet) triggeredBy(text string) (rules []*rule) {
	for rest := strings.ToLower(text); len(rest) > 1; rest = rest[1:] {
		for _, k := range set.keywords[bucket(rest)] {
			if strings.HasPrefix(rest, k.word) && !slices.Contains(rules, k.rule) && (k.rule.assignment == nil || k.rule.assignment.MatchString(rest)) {
				rules = append(rules, k.rule)
			}
		}
	}
	return rules
}

// find returns the secrets in a text, as one gitleaks detector with all the rules would.
func find(text string) (found []report.Finding) {
	for _, r := range allRules().triggeredBy(text) {
		found = append(found, r.detector().DetectString(text)...)
	}
	return slices.DeleteFunc(slices.Clone(found), func(g report.Finding) bool {
		return g.RuleID == genericRule && slices.ContainsFunc(found, func(f report.Finding) bool {
			return f.RuleID != genericRule && f.StartLine == g.StartLine && strings.Contains(f.Secret, g.Secret)
		})
	})
}
