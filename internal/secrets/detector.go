package secrets

import (
	"fmt"
	"strings"
	"sync"

	"github.com/spf13/viper"
	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
)

// detector takes tens of milliseconds to build.
var detector = sync.OnceValue(func() *detect.Detector {
	rules, err := defaultRules()
	if err != nil {
		panic(fmt.Sprintf("secrets: gitleaks' built-in rules do not load: %v", err))
	}
	d := detect.NewDetector(rules)
	d.IgnoreGitleaksAllow = true // a comment in the text must not switch redaction off
	return d
})

// Warm builds the detector, so that the first write need not wait for it.
func Warm() { detector() }

// defaultRules returns gitleaks' own rules. Their stop words are added after translation, which would
// index them in 11 MB. Unindexed they are searched one by one, and only when a rule has matched.
func defaultRules() (config.Config, error) {
	file := viper.New()
	file.SetConfigType("toml")
	if err := file.ReadConfig(strings.NewReader(config.DefaultConfig)); err != nil {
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
