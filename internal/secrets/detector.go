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

var allRules = sync.OnceValue(readRules)

// Warm reads the rules, so that the first write need not wait for that.
func Warm() { allRules() }

// find returns what one detector with all the rules would.
func find(text string) (found []report.Finding) {
	lower := strings.ToLower(text)
	for _, r := range allRules() {
		if len(r.keywords) == 0 || slices.ContainsFunc(r.keywords, func(word string) bool { return r.setOffBy(word, lower) }) {
			found = append(found, r.detector().DetectString(text)...)
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(g report.Finding) bool {
		return g.RuleID == genericRule && slices.ContainsFunc(found, func(f report.Finding) bool {
			return f.RuleID != genericRule && f.StartLine == g.StartLine && strings.Contains(f.Secret, g.Secret)
		})
	})
}

func (r *rule) setOffBy(word, lower string) bool {
	for rest := lower; ; rest = rest[1:] {
		i := strings.Index(rest, word)
		if i < 0 {
			return false
		}
		if rest = rest[i:]; r.assignment == nil || r.assignment.MatchString(rest) {
			return true
		}
	}
}
