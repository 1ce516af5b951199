package memdir

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"slices"
	"strings"

	"daybook/internal/lib/durable"
)

// IgnoreFile is the name of the file that keeps daybook's files out of git.
const IgnoreFile = ".gitignore"

const (
	ignoreHeader = `# Memories stay on this machine. To commit them, run "daybook share".`
	// firstIgnore is what the first release wrote. It hid people's own notes too.
	firstIgnore = "# Memories stay on this machine. Delete this file to commit them.\n*\n!memory-config.json\n"

	sealPrefix = "# daybook keeps this file up to date until you edit it. Checksum: "
	maxIgnore  = 1 << 20
)

// A Keeper is who maintains a .gitignore.
type Keeper int

// A file that a person has edited is theirs from then on.
const (
	Nobody Keeper = iota // there is no such file
	Daybook
	Person
)

// IgnoreKeeper returns who maintains the .gitignore in dir.
func IgnoreKeeper(dir *os.Root) Keeper {
	_, keeper := readIgnore(dir)
	return keeper
}

func readIgnore(dir *os.Root) (string, Keeper) {
	file, err := durable.ReadFile(dir, IgnoreFile, maxIgnore)
	if errors.Is(err, fs.ErrNotExist) {
		return "", Nobody
	}
	text := strings.ReplaceAll(withoutBOM(file), "\r\n", "\n")
	if rules, _, _ := strings.Cut(text, sealPrefix); text == firstIgnore || text == sealed(rules) {
		return text, Daybook
	}
	return text, Person
}

// sealed returns rules with a last line by which any edit shows.
func sealed(rules string) string {
	sum := fnv.New32a()
	sum.Write([]byte(rules))
	return fmt.Sprintf("%s%s%08x\n", rules, sealPrefix, sum.Sum32())
}

// WriteIgnore makes the .gitignore in dir hold the given lines, and hide itself and temporary files.
// The caller has made sure that the file is not a person's.
func WriteIgnore(dir *os.Root, lines []string) error {
	text := sealed(strings.Join(append(lines, "/"+IgnoreFile, durable.TempPattern), "\n") + "\n")
	if old, _ := readIgnore(dir); old == text {
		return nil
	}
	return durable.Replace(dir, IgnoreFile, []byte(text))
}

// IgnoreViews makes the folder's .gitignore hide the indexes, the views and what was set aside, and nothing else.
// Views are matched by pattern, so that a save need not write it. theirs are the paths of people's own files that
// are named like views. The caller has made sure that the .gitignore is not a person's.
func (d Dir) IgnoreViews(index Index, theirs []string) error {
	lines := []string{ignoreHeader, "/" + index.Name, indexCopies}
	for _, name := range index.Marked {
		lines = append(lines, "/"+name)
	}
	for _, folder := range Folders {
		lines = slices.Concat(lines, setAsideRules(folder), viewRules(folder))
	}
	return WriteIgnore(d.Root, append(lines, exceptions(theirs)...))
}

// viewRules hide the JSON files in a folder whose names could be ids.
func viewRules(folder string) []string {
	return []string{"/" + folder + "/*.json", "!/" + folder + "/*[!a-z0-9-]*.json"}
}

func setAsideRules(folder string) []string {
	return []string{"/" + folder + "/*.json." + Invalid + ".*", "/" + folder + "/*.json." + Conflict + ".*"}
}

func exceptions(paths []string) (rules []string) {
	for _, path := range paths {
		rules = append(rules, "!/"+path)
	}
	return rules
}
