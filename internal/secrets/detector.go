package secrets

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/viper"
	"github.com/zricethezav/gitleaks/v8/config"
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

// A scanner applies gitleaks' rules, and spares a text the generic one unless it would match.
type scanner struct {
	specific, generic *detect.Detector
	keywords          []string
	assignment        *regexp.Regexp // the generic rule, from its keyword on
}

// detector takes tens of milliseconds to build.
var detector = sync.OnceValue(func() scanner {
	rules, err := defaultRules()
	if err != nil {
		panic(fmt.Sprintf("secrets: gitleaks' built-in rules do not load: %v", err))
	}
	rule, alone := rules.Rules[genericRule], rules
	alone.Rules, alone.Keywords = map[string]config.Rule{genericRule: rule}, map[string]struct{}{}
	for _, word := range rule.Keywords {
		alone.Keywords[word] = struct{}{}
	}
	delete(rules.Rules, genericRule)
	return scanner{
		specific: newDetector(rules), generic: newDetector(alone),
		keywords: rule.Keywords, assignment: regexp.MustCompile(strings.Replace(rule.Regex.String(), namePrefix, "^", 1)),
	}
})

func newDetector(rules config.Config) *detect.Detector {
	d := detect.NewDetector(rules)
	d.IgnoreGitleaksAllow = true // a comment in the text must not switch redaction off
	return d
}

// find returns what one detector with all the rules would.
func (s scanner) find(text string) []report.Finding {
	found := s.specific.DetectString(text)
	if !s.assigns(strings.ToLower(text)) {
		return found
	}
	return append(found, slices.DeleteFunc(s.generic.DetectString(text), func(g report.Finding) bool {
		return slices.ContainsFunc(found, func(f report.Finding) bool { return f.StartLine == g.StartLine && strings.Contains(f.Secret, g.Secret) })
	})...)
}

func (s scanner) assigns(lower string) bool {
	for _, word := range s.keywords {
		for rest := lower; ; rest = rest[1:] {
			i := strings.Index(rest, word)
			if i < 0 {
				break
			}
			if rest = rest[i:]; s.assignment.MatchString(rest) {
				return true
			}
		}
	}
	return false
}

// Warm builds the detector, so that the first write need not wait for it.
func Warm() { detector() }

// urlRule finds the password in a connection string, for which gitleaks has no rule. A short one, a plain
// word and a placeholder pass: a secret is masked wherever else it occurs, and "postgres" would be.
const urlRule = `
[[rules]]
id = "url-password"
regex = '''://[^\s:/@]*:([^\s/@]{8,})@'''
keywords = ["://"]
[[rules.allowlists]]
regexes = ['''^([a-z_-]+|[A-Z_-]+)$''', '''^[$<{\[*]''']
`

// defaultRules returns gitleaks' own rules, and urlRule. Their stop words are added after translation, which would
// index them in 11 MB. Unindexed they are searched one by one, and only when a rule has matched.
func defaultRules() (config.Config, error) {
	file := viper.New()
	file.SetConfigType("toml")
	if err := file.ReadConfig(strings.NewReader(config.DefaultConfig + urlRule)); err != nil {
		return config.Config{}, err
	}
	var source config.ViperConfig
	if err := file.Unmarshal(&source); err != nil {
		return config.Config{}, err
	}
	type place struct {
		rule      string
		allowlist int
	}
	stopWords := map[place][]string{}
	for _, rule := range source.Rules {
		for i, allow := range rule.Allowlists {
			if len(allow.StopWords) > 0 && len(allow.Regexes) > 0 { // an allowlist may not be empty
				stopWords[place{rule.ID, i}], allow.StopWords = allow.StopWords, nil
			}
		}
	}
	rules, err := source.Translate()
	if err != nil {
		return config.Config{}, err
	}
	for at, words := range stopWords {
		rules.Rules[at.rule].Allowlists[at.allowlist].StopWords = words
	}
	return rules, nil
}
