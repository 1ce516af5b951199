package acceptance

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyAdaptersNameAHost(t *testing.T) {
	t.Parallel()
	// Besides the adapters and their lists, these play a host, keep the first release's API, or read other tools' files.
	exempt := regexp.MustCompile(`^(internal/host/(claude|codex|gemini|copilot|dialects|adapters)|internal/testing|hooks|tools/(bench|demo|importers))(/|$)`)
	named := regexp.MustCompile(`\b(Claude|Codex|Gemini|Copilot)\b|\b(CLAUDE|CODEX|GEMINI|COPILOT)(_|CODE)|host/(claude|codex|gemini|copilot)`)
	packages, err := listPackages()
	require.NoError(t, err)
	for folder := range packages {
		paths, err := filepath.Glob(filepath.Join(moduleRoot, folder, "*.go"))
		require.NoError(t, err)
		for _, path := range paths {
			if exempt.MatchString(folder) || strings.HasSuffix(path, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			for node := range ast.Preorder(file) {
				if literal, ok := node.(*ast.BasicLit); ok {
					assert.NotRegexp(t, named, literal.Value, path)
				}
			}
		}
	}
}
