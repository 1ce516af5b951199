// Package version identifies this build and orders it against others, which decides whether one
// process may replace another's service.
package version

import (
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/semver"
)

// Set by the linker: a release's semantic version, and the commit's time in Unix seconds.
var release, committed string

// A Version describes a build. Either field may be unknown.
type Version struct {
	Release   string `json:"release,omitempty"`
	Committed int64  `json:"committed,omitempty"`
}

// Current returns the version of the running binary.
func Current() Version {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" && committed == "" {
		return recorded(info)
	}
	seconds, _ := strconv.ParseInt(committed, 10, 64) // empty outside a git checkout
	return Version{release, seconds}
}

// recorded returns what the go command saw of the checkout, for a build made without the Makefile.
func recorded(info *debug.BuildInfo) (v Version) {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	if t, err := time.Parse(time.RFC3339, settings["vcs.time"]); err == nil {
		v.Committed = t.Unix()
	}
	// For a commit without a tag, Go makes up a version that holds the commit's time.
	if tag := info.Main.Version; semver.IsValid(tag) && settings["vcs.modified"] == "false" && !strings.Contains(tag, v.stamp()) {
		v.Release = tag
	}
	return v
}

// Newer reports whether v is strictly newer than w. Two releases compare by number, anything else
// by commit time, so it never holds in both directions.
func (v Version) Newer(w Version) bool {
	if v.Release != "" && w.Release != "" {
		return semver.Compare("v"+v.String(), "v"+w.String()) > 0
	}
	return v.Committed > w.Committed
}

// String returns a semantic version.
func (v Version) String() string {
	switch {
	case v.Release != "":
		return strings.TrimPrefix(v.Release, "v") // as a git tag spells it
	case v.Committed == 0:
		return "0.0.0-dev"
	}
	return "0.0.0-dev." + v.stamp()
}

func (v Version) stamp() string { return time.Unix(v.Committed, 0).UTC().Format("20060102150405") }
