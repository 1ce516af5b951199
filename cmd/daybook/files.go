package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"daybook/internal/lib/related"
)

// listedFile is one of several entries with commas between them. A glob may have commas within braces.
var listedFile = regexp.MustCompile(`(\{[^}]*\}|[^,])+`)

// relatedFiles spells the values of a --files flag as a record holds them: from the top of the worktree.
func (a *app) relatedFiles(values []string) (entries []string, err error) {
	if len(values) == 0 {
		return nil, nil
	}
	p, err := a.project()
	if err != nil {
		return nil, err
	}
	for _, typed := range listedFile.FindAllString(strings.Join(values, ","), -1) {
		entry := related.Clean(fromTop(p.Worktree, strings.TrimSpace(typed)))
		if !filepath.IsLocal(entry) {
			return nil, fmt.Errorf("--files: %s is no file or folder within the project", typed)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// fromTop respells a path that leads from the working directory to something in the worktree. Any other is taken to
// start at the top already, and a glob without a folder applies everywhere.
func fromTop(worktree, typed string) string {
	folder, rest := filepath.Split(typed)
	if base, glob := related.Base(filepath.ToSlash(typed)); glob {
		if !strings.Contains(typed, "/") {
			return typed
		}
		folder, rest = base, strings.TrimPrefix(filepath.ToSlash(typed), base+"/")
	} else if _, err := os.Lstat(typed); err != nil && folder == "" {
		return typed
	}
	absolute, _ := filepath.Abs(folder) // It is empty on failure, and so is not found.
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return typed
	}
	inside, err := filepath.Rel(worktree, filepath.Join(resolved, rest))
	if err != nil || !filepath.IsLocal(inside) {
		return typed
	}
	return inside
}
