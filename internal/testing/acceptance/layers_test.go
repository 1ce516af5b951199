package acceptance

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const moduleRoot = "../../.."

// A listedPackage is what "go list" says of a package, without its tests.
type listedPackage struct {
	Doc     string
	Imports []string
	Deps    []string
}

// listPackages returns the module's packages by their folder.
var listPackages = sync.OnceValues(func() (map[string]listedPackage, error) {
	out, err := exec.Command("go", "list", "-json=ImportPath,Doc,Imports,Deps", "daybook/...").Output()
	if err != nil {
		return nil, err
	}
	packages := map[string]listedPackage{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p struct {
			ImportPath string
			listedPackage
		}
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		packages[strings.TrimPrefix(p.ImportPath, "daybook/")] = p.listedPackage
	}
	return packages, nil
})

// layers maps each folder in the table of packages to its row, counted from the top.
type layers map[string]int

func documentedLayers(t *testing.T) layers {
	page, err := os.ReadFile(moduleRoot + "/docs/architecture.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(page), "\n## Packages")
	section, _, _ = strings.Cut(section, "\n## ")
	entry := regexp.MustCompile("`([a-z/]+)`:")
	rows := layers{}
	for row, line := range strings.Split(section, "\n") {
		if !strings.HasPrefix(line, "|") {
			continue
		}
		for _, match := range entry.FindAllStringSubmatch(line, -1) {
			rows[match[1]] = row
		}
	}
	return rows
}

// rowOf returns the row of the closest listed folder that holds a package, or 0 if none does.
func (l layers) rowOf(folder string) int {
	for folder != "." && l[folder] == 0 {
		folder = path.Dir(folder)
	}
	return l[folder]
}

func TestImportsPointDownTheTableOfPackages(t *testing.T) {
	t.Parallel()
	packages, err := listPackages()
	require.NoError(t, err)
	rows := documentedLayers(t)
	for folder := range rows {
		assert.DirExists(t, moduleRoot+"/"+folder, "docs/architecture.md lists it")
	}
	for folder, p := range packages {
		row := rows.rowOf(folder)
		assert.NotZero(t, row, "docs/architecture.md does not place %s", folder)
		for _, imported := range p.Imports {
			if other, ours := strings.CutPrefix(imported, "daybook/"); ours {
				assert.GreaterOrEqual(t, rows.rowOf(other), row, "%s imports %s, which is above it in docs/architecture.md", folder, other)
			}
		}
	}
}

func TestFoldsAndClientsDoNotLinkTheServer(t *testing.T) {
	t.Parallel()
	packages, err := listPackages()
	require.NoError(t, err)
	const server = "github.com/nats-io/nats-server/v2/server"
	require.Contains(t, packages["journal"].Deps, server)
	serverless := regexp.MustCompile(`^(events|projections|internal/api|tools/mcp|cmd/daybook-hook)(/|$)`)
	rows := documentedLayers(t)
	for folder, p := range packages {
		if serverless.MatchString(folder) || rows.rowOf(folder) > rows["journal"] {
			assert.NotContains(t, p.Deps, server, folder)
			assert.NotContains(t, p.Deps, "daybook/journal", folder)
		}
	}
}

func TestInternalHasFewFoldersAndEachSaysWhatItOwns(t *testing.T) {
	t.Parallel()
	packages, err := listPackages()
	require.NoError(t, err)
	folders, err := os.ReadDir(moduleRoot + "/internal")
	require.NoError(t, err)
	assert.LessOrEqual(t, len(folders), 20)
	for _, folder := range folders {
		assert.NotEmpty(t, packages["internal/"+folder.Name()].Doc, "internal/%s has no package comment", folder.Name())
	}
}
