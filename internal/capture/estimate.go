package capture

import (
	"daybook/internal/config"
	"daybook/internal/model"
)

// estimate returns the calls that drafting takes for a text of some bytes in some parts, and roughly their cost in dollars.
func estimate(cfg *config.Config, parts, size int) (calls int, usd float64) {
	// Beside the text, a call has instructions, loaded files and near memories. Its answer includes thinking.
	const bytesPerToken, framingTokens, answerTokens = 4, 6000, 2000
	models := []string{cfg.Capture.Model}
	if cfg.Capture.Verify {
		models = append(models, cfg.Capture.VerifyModel)
	}
	for _, name := range models {
		usd += model.Price(name, min(size, parts*maxExcerpt)/bytesPerToken+parts*framingTokens, parts*answerTokens)
	}
	return parts * len(models), usd
}
