// Package setup is what the installers of all hosts have in common: the build that they register, the report
// that they give, and changing a user's JSON settings.
package setup

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/mod/semver"

	"daybook/internal/api/client"
	"daybook/internal/host"
	"daybook/internal/lib/plain"
	"daybook/internal/lib/version"
)

const hookProgram = "daybook-hook"

// Build identifies the binaries that an installation runs.
type Build struct {
	// BinDir is the absolute path of the folder that holds daybook and daybook-hook.
	BinDir string `json:"bin_dir"`
	// Version is a semantic version, such as "1.2.3" or "0.0.0-dev.20261225113600".
	Version string `json:"version"`
}

// Current describes the running binaries.
func Current() (Build, error) {
	bin, err := client.BinDir()
	return Build{BinDir: bin, Version: version.Current().String()}, err
}

// CLI returns the path of daybook.
func (b Build) CLI() string { return filepath.Join(b.BinDir, "daybook") }

// IsCLI reports whether a program is daybook, in whichever folder.
func IsCLI(program string) bool {
	return strings.TrimSuffix(filepath.Base(program), ".exe") == "daybook"
}

// Hook returns the path of daybook-hook.
func (b Build) Hook() string { return filepath.Join(b.BinDir, hookProgram) }

// HookCommand returns the line of a POSIX shell that runs the hook for the host with this program.
func (b Build) HookCommand(program string) string {
	return plain.ShellWord(b.Hook()) + " --host " + program
}

// Check refuses a build whose hooks could not run. When a hook fails to start, some hosts carry on without
// memories, and others refuse every tool.
func (b Build) Check() error {
	if !semver.IsValid("v" + b.Version) {
		return fmt.Errorf("version %q is not of the form 1.2.3", b.Version)
	}
	if !filepath.IsAbs(b.BinDir) {
		return fmt.Errorf("the folder of the binaries, %q, is not an absolute path", b.BinDir)
	}
	// Hosts expand ${...} and have no escape for it, and JSON holds only Unicode.
	if strings.Contains(b.BinDir, "${") || !utf8.ValidString(b.BinDir) {
		return fmt.Errorf(`cannot run hooks from %q; move daybook and daybook-hook to a path in UTF-8 without "${"`, b.BinDir)
	}
	if _, err := exec.LookPath(b.Hook()); err != nil {
		return fmt.Errorf("%w; put daybook-hook in the same folder as daybook", err)
	}
	return nil
}

// Compare orders two builds by version. One without a valid version is the oldest.
func (b Build) Compare(other Build) int { return semver.Compare("v"+b.Version, "v"+other.Version) }

// Report tells the user what an installer did, and what is left for them to do.
type Report struct {
	// Dir is the absolute path of the folder that it writes to.
	Dir string `json:"dir"`
	// Registered is true once the host is known to load daybook.
	Registered bool `json:"registered"`
	// Done has one sentence for each step taken.
	Done []string `json:"done"`
	// Advice lists what the user should do next.
	Advice []Advice `json:"advice,omitempty"`
}

// Advice is a sentence for the user, and the command lines that it asks them to run.
type Advice struct {
	Text     string   `json:"text"`
	Commands []string `json:"commands"`
	// Absent says that the host has nothing of daybook's, which may be what the user wants.
	Absent bool `json:"-"`
}

// NotInstalled returns the advice on a host that has nothing of daybook's.
func NotInstalled(h host.Profile) []Advice {
	return []Advice{{Text: "daybook is not installed for " + h.Name + ".", Commands: []string{"daybook install " + h.Program}, Absent: true}}
}

// String returns the report as lines for a terminal.
func (r Report) String() string {
	lines := slices.Clone(r.Done)
	for _, advice := range r.Advice {
		lines = append(lines, "", advice.Text)
		for _, c := range advice.Commands {
			lines = append(lines, "  "+c)
		}
	}
	return strings.Join(lines, "\n")
}
