package config

import (
	"fmt"
	"slices"
	"strings"

	"daybook/events"
)

// Share is the settings of a store whose memories are committed to git.
type Share struct {
	Categories []events.Category // those that git tracks, in order; empty unless "daybook share" has set the store up
	Branch     string            // the default branch; if it is empty, git is asked
}

// SharedByDefault returns the categories that a team shares unless it chooses others, through git or a server.
func SharedByDefault() []events.Category {
	return []events.Category{events.CategoryDecision, events.CategoryRunbook, events.CategoryConstraint, events.CategoryTechDebt}
}

// On reports whether "daybook share" has set the store up.
func (s Share) On() bool { return len(s.Categories) > 0 }

// Equal reports whether two settings are the same.
func (s Share) Equal(other Share) bool {
	return s.Branch == other.Branch && slices.Equal(s.Categories, other.Categories)
}

// Tracks reports whether the memories of a category are committed.
func (s Share) Tracks(category events.Category) bool { return slices.Contains(s.Categories, category) }

func (c *Config) shareKeys() []key {
	return []key{
		define("share.categories", &c.Share.Categories, []events.Category{},
			fmt.Sprintf(`a list such as ["decision", "runbook"], out of %v`, events.Categories()), tidyCategories).projectOnly(),
		define("share.branch", &c.Share.Branch, "", "the name of a branch, such as develop", isBranchName).projectOnly(),
	}
}

// tidyCategories accepts every spelling of a category that commands do, and drops repeats.
func tidyCategories(list *[]events.Category) bool {
	for i, name := range *list {
		category, err := events.ParseCategory(string(name))
		if err != nil {
			return false
		}
		(*list)[i] = category
	}
	slices.Sort(*list)
	*list = slices.Compact(*list)
	return true
}

// isBranchName refuses what git would read as an option, a range or a pattern. The name comes with the repository.
func isBranchName(name *string) bool {
	special := func(r rune) bool { return r <= ' ' || strings.ContainsRune("~^:?*[\\\x7f", r) }
	return len(*name) <= 255 && !strings.HasPrefix(*name, "-") && !strings.ContainsFunc(*name, special) &&
		!strings.Contains(*name, "..") && !strings.Contains(*name, "@{")
}
