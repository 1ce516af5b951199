package share

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
	"daybook/internal/project/memdir"
)

// Unhide is what to do about a person's own rule that hides shared files.
const Unhide = `Remove or narrow that rule. To keep the rest of .claude hidden, use the two lines "/.claude/*" and "!/.claude/memory/".`

// Advice is a fault in how a store is kept in git, and what to do about it.
type Advice struct{ Fault, Fix string }

// Advise returns whether a store is shared or has committed memories, and if so what is wrong with that.
func Advise(ctx context.Context, p project.Project) (inGit bool, advice []Advice, err error) {
	const fix = "daybook share"
	if !p.HasCheckout() {
		return false, nil, nil
	}
	s, err := openFolder(p, false)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil, nil
	} else if err != nil {
		return false, nil, err
	}
	defer s.dir.Close()
	tracked, err := s.list(ctx, "ls-files", "-z")
	if !s.settings.On() {
		if !slices.ContainsFunc(tracked, s.isOurs) {
			return false, nil, nil
		}
		fault := "The memories are committed, and so is anyone's preference or session summary. Two branches can conflict in the index."
		if memdir.IgnoreKeeper(s.dir.Root) == memdir.Daybook {
			fault = "Some memories are committed, but " + project.MemoryDir + "/" + memdir.IgnoreFile + " hides new ones from git."
		}
		return true, []Advice{{fault, fix}}, err
	}

	hiddenBy, hiddenErr := s.hiddenBy(ctx, s.settings.Categories)
	hasDriver, driverErr := s.hasDriver(ctx)
	if err := errors.Join(err, hiddenErr, driverErr); err != nil {
		return true, nil, err
	}
	if !s.rulesMatchSettings() {
		advice = append(advice, Advice{project.MemoryDir + "/" + memdir.IgnoreFile + " does not match " + categoriesKey + ".", fix})
	} else if hiddenBy != "" {
		advice = append(advice, Advice{"The rule " + hiddenBy + " hides new memories from git.", Unhide})
	}
	if private := s.private(tracked, s.settings.Categories); len(private) > 0 {
		advice = append(advice, Advice{fmt.Sprintf("Git tracks %s.", plain.Count(len(private), "private file", "private files")), fix})
	}
	if !hasDriver {
		advice = append(advice, Advice{"This clone lacks the merge driver, so any two updates of one memory conflict.", fix})
	}
	return true, advice, nil
}

// rulesMatchSettings reports whether the .gitignore hides just the categories that are not shared.
func (s store) rulesMatchSettings() bool {
	rules := s.dir.SharedRules()
	return rules != nil && !slices.ContainsFunc(events.Categories(), func(c events.Category) bool {
		return rules.Hides(c.Folder()) == s.settings.Tracks(c)
	})
}
