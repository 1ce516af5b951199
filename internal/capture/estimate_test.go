package capture

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/config"
)

func TestAnEstimateCountsVerificationAtItsOwnPrice(t *testing.T) {
	cfg := &config.Config{Capture: config.Capture{Model: "haiku", VerifyModel: "sonnet"}}
	calls, usd := estimate(cfg, 2, 160_000)
	assert.Equal(t, 2, calls)
	assert.InDelta(t, 0.072, usd, 1e-9)

	cfg.Capture.Verify = true
	calls, usd = estimate(cfg, 2, 160_000)
	assert.Equal(t, 4, calls)
	assert.InDelta(t, 4*0.072, usd, 1e-9)
}
