package project

import (
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Origin returns a name that the clones of one repository share, or "" if it has no remote.
// It is a hash of the first remote's address, which may hold a password.
func (p Project) Origin() string {
	if !p.git.exists() {
		return ""
	}
	config, _ := os.ReadFile(filepath.Join(p.git.common, "config"))
	_, remotes, _ := strings.Cut(string(config), "[remote ")
	_, rest, found := strings.Cut(remotes, "url = ")
	if !found {
		return ""
	}
	url, _, _ := strings.Cut(rest, "\n")
	h := fnv.New64a()
	h.Write([]byte(strings.TrimSuffix(strings.TrimSpace(url), ".git")))
	return strconv.FormatUint(h.Sum64(), 16)
}
