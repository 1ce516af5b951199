package drafter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"daybook/internal/host/claude"
)

// errTooOld is the failure of a client that lacks a flag.
var errTooOld = errors.New("daybook needs Claude Code " + claude.LowestVersion + ` or later; run "claude update"`)

// Path returns the client's program, or "" if the login's PATH has none.
func (c Client) Path() string { return c.program().Path() }

// executable returns the program to start.
func (c Client) executable() (string, error) {
	path := c.Path()
	switch strings.ToLower(filepath.Ext(path)) {
	case ".cmd", ".bat":
		return behindScript(path)
	}
	if path == "" {
		return "", errors.New("claude is not on the PATH; install it, or set capture.drafter to extract")
	}
	return path, nil
}

// scriptTarget matches the program that a package manager's batch file starts, relative to the file's folder.
var scriptTarget = regexp.MustCompile(`(?i)"%(?:dp0%|~dp0)\\?([^"]*claude\.exe)"`)

// behindScript returns the program that a batch file such as npm's claude.cmd starts. The file itself will not do:
// cmd.exe ends a command at a line break, and reads the quotes and percent signs in its arguments.
func behindScript(path string) (string, error) {
	script, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	match := scriptTarget.FindSubmatch(script)
	if match == nil {
		return "", fmt.Errorf(`%s is a batch file, which would mangle a drafter's arguments; run "claude install" for the native client`, path)
	}
	return filepath.Join(filepath.Dir(path), strings.ReplaceAll(string(match[1]), `\`, "/")), nil
}

// Check says why the client cannot draft: it is missing, or too old. It calls no model.
func (c Client) Check(ctx context.Context) error {
	path, err := c.executable()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.Env, cmd.WaitDelay = c.program().Environ(), time.Second
	out, _ := cmd.Output() // a client that does not say its version is given a try
	if version, _, _ := strings.Cut(strings.TrimSpace(string(out)), " "); claude.TooOld(version) {
		return fmt.Errorf("%s has the version %s, but %w", path, version, errTooOld)
	}
	return nil
}
