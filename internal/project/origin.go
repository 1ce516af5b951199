package project

import (
	"hash/fnv"
	"path"
	"strconv"
	"strings"
)

// Origin returns a name that the clones of one repository share, or "" if it has no remote.
// It is a hash of the first remote's address.
func (p Project) Origin() string {
	if !p.git.exists() {
		return ""
	}
	return p.settings().Origin
}

func originOf(url string) string {
	h := fnv.New64a()
	h.Write([]byte(hostAndPath(url)))
	return strconv.FormatUint(h.Sum64(), 16)
}

// hostAndPath reduces a remote's address to its host and path, which HTTPS and SSH have in common.
func hostAndPath(address string) string {
	address = strings.TrimSuffix(strings.TrimRight(strings.ToLower(strings.TrimSpace(address)), "/"), ".git")
	separator := ":" // as in git@host:path
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address, separator = rest, "/"
	}
	authority, rest, _ := strings.Cut(address, separator)
	host, _, _ := strings.Cut(authority[strings.LastIndex(authority, "@")+1:], ":")
	return path.Join("/", host, rest)
}
