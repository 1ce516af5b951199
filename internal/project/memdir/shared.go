package memdir

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/lib/durable"
	"daybook/internal/project"
)

const (
	// AttributesFile is the name of the file that tells git how to merge the views.
	AttributesFile = ".gitattributes"
	// MergeDriver is what that file calls daybook's way of merging.
	MergeDriver = "daybook"
)

// SharedRules are the lines of a shared store's .gitignore. They are the same in every clone, since it is committed.
type SharedRules []string

// NewSharedRules returns the rules that hide every file of daybook's but the views in the tracked folders. theirs are
// the paths of people's own files that have the name of a view or an index.
func NewSharedRules(tracked, theirs []string) SharedRules {
	rules := SharedRules{"/" + IndexFile, "/" + project.SpareIndexes, indexCopies, durable.TempPattern}
	for _, folder := range Folders {
		rules = append(rules, setAsideRules(folder)...)
		if !slices.Contains(tracked, folder) {
			rules = append(rules, viewRules(folder)...)
		}
	}
	return append(rules, exceptions(theirs)...)
}

// Hides reports whether the views in a folder stay out of git.
func (r SharedRules) Hides(folder string) bool { return slices.Contains(r, viewRules(folder)[0]) }

// SharedRules returns the rules of the folder's .gitignore, or nil unless the store is shared.
func (d Dir) SharedRules() SharedRules { return readBlock(filepath.Join(d.Name(), IgnoreFile)) }

// Share writes the files that tell git what to hide and how to merge. A person's own lines in them stay.
func (d Dir) Share(rules SharedRules) error {
	var attributes []string
	for _, folder := range Folders {
		if !rules.Hides(folder) {
			attributes = append(attributes, "/"+folder+"/*.json merge="+MergeDriver)
		}
	}
	if err := writeBlock(filepath.Join(d.Name(), AttributesFile), attributes); err != nil {
		return err
	}
	if IgnoreKeeper(d.Root) == Daybook {
		return durable.Replace(d.Root, IgnoreFile, []byte(withBlock("", rules)))
	}
	return writeBlock(filepath.Join(d.Name(), IgnoreFile), rules)
}

// Unshare takes back what Share wrote.
func (d Dir) Unshare() error {
	if err := writeBlock(filepath.Join(d.Name(), AttributesFile), nil); err != nil {
		return err
	}
	return writeBlock(filepath.Join(d.Name(), IgnoreFile), nil)
}

// Exclude makes rules of the memory folder hold on every branch of the clone, also on one that lacks the .gitignore.
// It replaces those that it was given before.
func Exclude(p project.Project, rules []string) error {
	if p.ExcludeFile() == "" {
		return nil
	}
	var anchored []string
	for _, rule := range rules {
		pattern := strings.TrimPrefix(rule, "!")
		sign := strings.TrimSuffix(rule, pattern)
		switch {
		case pattern == "" || strings.HasPrefix(pattern, "#"):
			continue
		case !strings.HasPrefix(pattern, "/"):
			pattern = "/**/" + pattern
		}
		anchored = append(anchored, sign+"/"+project.MemoryDir+pattern)
	}
	return writeBlock(p.ExcludeFile(), anchored)
}

// Excludes reports whether Exclude has rules in force.
func Excludes(p project.Project) bool {
	return p.ExcludeFile() != "" && readBlock(p.ExcludeFile()) != nil
}

// CommittedUnshared reports whether some of the given commits hold memories, and none has a shared store's .gitignore.
func CommittedUnshared(ctx context.Context, p project.Project, commits ...string) bool {
	holds := func(text string, paths ...string) bool {
		found, _ := p.Git(ctx, "", slices.Concat([]string{"grep", "-l", "-F", "-e", text}, commits, []string{"--"}, paths)...)
		return found != ""
	}
	var views []string
	for _, folder := range Folders {
		views = append(views, ":(glob)"+project.MemoryDir+"/"+folder+"/*.json")
	}
	return len(commits) > 0 && holds(`"record_status"`, views...) && !holds(blockStart, project.MemoryDir+"/"+IgnoreFile)
}
