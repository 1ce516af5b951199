package secrets

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zricethezav/gitleaks/v8/detect"
	"github.com/zricethezav/gitleaks/v8/report"
	"pgregory.net/rapid"
)

func TestDetectorAgreesWithGitleaks(t *testing.T) {
	stock, err := detect.NewDetectorDefaultConfig()
	require.NoError(t, err)
	require.Len(t, allRules().all, len(stock.Config.Rules)+1, "and ours")
	for _, r := range allRules().all {
		for id, ours := range r.detector().Config.Rules {
			if theirs, ok := stock.Config.Rules[id]; ok {
				assert.ElementsMatch(t, theirs.Keywords, r.keywords, id)
				assert.True(t, len(r.keywords) > 0 || theirs.Path != nil, "%s would never run, and needs no file", id)
				assert.Empty(t, theirs.RequiredRules, "%s cannot run alone", id)
				for i, allow := range theirs.Allowlists {
					assert.ElementsMatch(t, allow.StopWords, ours.Allowlists[i].StopWords, id)
				}
			}
		}
	}
	require.Contains(t, stock.Config.Rules[genericRule].Regex.String(), namePrefix)

	const random = "x9Qz7Lw2" + "Kp4Vb8Rt6"
	assert.Len(t, find("api_key = "+random), 1)
	assert.Empty(t, find("api_key = example"+random), "a stop word excuses it")

	secrets := func(findings []report.Finding) (all []string) {
		for _, f := range findings {
			all = append(all, f.RuleID+" "+f.Secret)
		}
		return all
	}
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.Custom(func(t *rapid.T) (line string) {
			for _, part := range [][]string{
				{"", "my_", "public_", "É"}, {"API", "aPi", "Token", "password", "key", "accessecret", "name"}, {"", "_id", " of the bot"},
				{"=", `": "`, " => ", ", ", " "}, {random, "example" + random, "ghp_" + random + random + "Ab", "short"}, {" ", "\n", `"`, "!"},
			} {
				line += rapid.SampledFrom(part).Draw(t, "part")
			}
			return line
		})
		text := strings.Join(rapid.SliceOfN(line, 1, 4).Draw(t, "lines"), "")
		require.ElementsMatch(t, secrets(stock.DetectString(text)), secrets(find(text)))
	})
}
