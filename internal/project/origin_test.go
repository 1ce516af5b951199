package project

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEverySpellingOfARemoteIsOneRepository(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com/acme/shop":                    "/example.com/acme/shop",
		"https://me:password@example.com/Acme/shop.git/\r": "/example.com/acme/shop",
		"git@example.com:acme/shop.git":                    "/example.com/acme/shop",
		"ssh://git@example.com:2222/acme/shop.git":         "/example.com/acme/shop",
		"git@example.com:other/shop.git":                   "/example.com/other/shop",
		"/srv/shop/.git":                                   "/srv/shop",
		"file:///srv/shop":                                 "/srv/shop",
	} {
		assert.Equal(t, want, hostAndPath(address), address)
	}
}
