package commits

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/project/gitcat"
)

func TestWhichCommitsExplainThemselves(t *testing.T) {
	for message, want := range map[string]bool{
		`Revert "Share the pool"`:                                true,
		"fix(db): roll back the index":                           true,
		"Pin Node because 22 breaks the printer":                 true,
		"Pin Node\n\nWe stay on 20 so\nthat the driver builds.":  true,
		"Pin Node\n\nWorkaround for the driver.":                 true,
		"Pin Node":                                               false,
		"Add a revert button\n\nAdds the button and its styles.": false,
		"Pin Node\n\nReviewed-by: A Reason <a@example.com>":      false,
	} {
		assert.Equal(t, want, explains(gitcat.Message{Author: "Dev", Text: message}), message)
	}
	assert.False(t, explains(gitcat.Message{Author: "renovate[bot]", Text: "Bump\n\nFixed because of a bug."}))
}
