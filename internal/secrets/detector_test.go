package secrets

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zricethezav/gitleaks/v8/detect"
)

func TestDetectorAgreesWithGitleaks(t *testing.T) {
	stock, err := detect.NewDetectorDefaultConfig()
	require.NoError(t, err)
	require.Len(t, detector().Config.Rules, len(stock.Config.Rules))
	for id, rule := range stock.Config.Rules {
		for i, allow := range rule.Allowlists {
			assert.ElementsMatch(t, allow.StopWords, detector().Config.Rules[id].Allowlists[i].StopWords, id)
		}
	}
	const random = "x9Qz7Lw2" + "Kp4Vb8Rt6"
	assert.Len(t, detector().DetectString("api_key = "+random), 1)
	assert.Empty(t, detector().DetectString("api_key = example"+random), "a stop word excuses it")
}
