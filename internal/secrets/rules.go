package secrets

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/viper"
	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
)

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

// readRules returns gitleaks' own rules, and urlRule.
func readRules() []*rule {
	file := viper.New()
	file.SetConfigType("toml")
	var source config.ViperConfig
	mustLoad(errors.Join(file.ReadConfig(strings.NewReader(config.DefaultConfig+urlRule)), file.Unmarshal(&source)))
	shared := source
	shared.Rules = nil
	base, err := shared.Translate()
	mustLoad(err)

	all := make([]*rule, len(source.Rules))
	for i, r := range source.Rules {
		all[i] = &rule{detector: sync.OnceValue(func() *detect.Detector {
			return newDetector(base, config.ViperConfig{Rules: source.Rules[i : i+1]})
		})}
		for _, word := range r.Keywords {
			all[i].keywords = append(all[i].keywords, strings.ToLower(word))
		}
		if r.ID == genericRule {
			all[i].assignment = regexp.MustCompile(strings.Replace(r.Regex, namePrefix, "^", 1))
		}
	}
	return all
}

// newDetector returns a detector for the one rule of source, with the allowlists of base. The rule's stop
// words are added after translation, which would index them in 11 MB. Unindexed they are searched one by
// one, and only when the rule has matched.
func newDetector(base config.Config, source config.ViperConfig) *detect.Detector {
	r := &source.Rules[0]
	r.Keywords = nil // find has looked for them
	stopWords := map[int][]string{}
	for i, allow := range r.Allowlists {
		if len(allow.StopWords) > 0 && len(allow.Regexes) > 0 { // an allowlist may not be empty
			stopWords[i], allow.StopWords = allow.StopWords, nil
		}
	}
	own, err := source.Translate()
	mustLoad(err)
	for i, words := range stopWords {
		own.Rules[r.ID].Allowlists[i].StopWords = words
	}
	base.Rules = own.Rules
	d := detect.NewDetector(base)
	d.IgnoreGitleaksAllow = true // a comment in the text must not switch redaction off
	return d
}

func mustLoad(err error) {
	if err != nil {
		panic(fmt.Sprintf("secrets: gitleaks' built-in rules do not load: %v", err))
	}
}
