package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/internal/api"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/plain"
	"daybook/internal/project/digest"
)

// writeDigest brings the standing rules in AGENTS.md up to date. It prints nothing to standard output, which
// out of habit may lead into that file.
func (c *exportCmd) writeDigest(a *app) error {
	p, err := a.project()
	switch {
	case err != nil:
		return err
	case p.IsPersonal():
		return errors.New("personal memories never go into " + digest.File + "; leave --user out")
	case c.Category != "" || c.Status != "all" && c.Status != "active":
		return errors.New("--format agents takes the active constraints and preferences; leave --status and --category out")
	}
	file, err := readAgentsFile(p.Worktree)
	if err != nil {
		return err
	}
	rules, err := call(a, api.Digest, api.DigestRequest{Text: digest.Outside(file.text)})
	if err != nil {
		return err
	}
	block, held := digest.Block(rules, c.Budget)
	if held == 0 && len(rules) > 0 {
		return fmt.Errorf("no rule fits in %d bytes; raise --budget", c.Budget)
	}
	text, err := digest.With(file.text, block)
	if err == nil && text != file.text {
		err = durable.WriteFile(file.path, []byte(text), file.mode)
	}
	if err != nil {
		return fmt.Errorf("%s is left as it is: %w", file.path, err)
	}
	result := struct {
		Path    string `json:"path"`
		Rules   int    `json:"rules"`
		LeftOut int    `json:"left_out"`
		Changed bool   `json:"changed"`
	}{file.path, held, len(rules) - held, text != file.text}
	return emit(a, result, func() {
		hint(fmt.Sprintf("%s has %s from the memory.", result.Path, plain.Count(held, "standing rule", "standing rules")))
		if result.LeftOut > 0 {
			hint(fmt.Sprintf("%d more did not fit in %d bytes (--budget).", result.LeftOut, c.Budget))
		}
	})
}

type agentsFile struct {
	path, text string
	mode       fs.FileMode
}

// readAgentsFile reads a worktree's AGENTS.md, which may be missing. It follows a symlink only to another Markdown
// file of the worktree, since anyone may have committed it.
func readAgentsFile(worktree string) (agentsFile, error) {
	const largest = 256 << 10
	file := agentsFile{path: filepath.Join(worktree, digest.File), mode: 0o666}
	if _, err := os.Lstat(file.path); errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	target, err := filepath.EvalSymlinks(file.path)
	if err != nil {
		return file, err
	}
	name, err := filepath.Rel(worktree, target)
	if err != nil || !filepath.IsLocal(name) || filepath.Ext(name) != ".md" {
		return file, fmt.Errorf("%s leads to %s, which is no Markdown file of this project; replace the link with a file", file.path, target)
	}
	info, err := os.Stat(target)
	if err != nil {
		return file, err
	}
	if !info.Mode().IsRegular() || info.Size() > largest {
		return file, fmt.Errorf("%s should be a text file of at most 256 KiB", target)
	}
	text, err := os.ReadFile(target)
	return agentsFile{target, string(text), info.Mode().Perm()}, err
}
