//go:build unix

package rpc

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAMountRespellsOnlyPathsInTheProject(t *testing.T) {
	m := Mount{Client: "/app", Service: "/home/me/my app"}
	for path, want := range map[string]string{
		"/app": "/home/me/my app", "/app/a/../b": "/home/me/my app/a/../b",
		"/apple": "/apple", "/x/app/y": "/x/app/y", "app/y": "app/y", "": "",
	} {
		assert.Equal(t, want, m.ServicePath(path))
		assert.Equal(t, path, m.ClientPath(want))
		assert.Equal(t, path, Mount{}.ServicePath(path))
	}
	assert.Equal(t, "/other", m.Worktree("/other"))
	m.Apart = true
	assert.Equal(t, m.Service, m.Worktree("/other"))
}
