package transcripts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFolderName(t *testing.T) {
	assert.Equal(t, "-home-me-caf--2-0", folderName("/home/me/café_2.0"))
	assert.Equal(t, "----shop", folderName("/🚀/shop"))
	assert.Equal(t, "-"+strings.Repeat("a", 199), folderName("/"+strings.Repeat("a", 199)))
	assert.Equal(t, "-"+strings.Repeat("a", 199)+"-djaaup", folderName("/"+strings.Repeat("a", 210)))
	assert.Equal(t, "----"+strings.Repeat("b", 196)+"-78qf37", folderName("/🚀/"+strings.Repeat("b", 210)))
}
