package transcript

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPublic(t *testing.T) {
	assert.Equal(t, "a  d ", Public("a <PRIVATE>b <private>c</private> b</private> d <private>never closed"))
}
