package acceptance

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A reader who skims an if or a switch sees its condition, and misses a side effect in front of it.
func TestNoHeaderHidesASideEffect(t *testing.T) {
	t.Parallel()
	const root = "../../.."
	positions, parsed := token.NewFileSet(), 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata"):
			return filepath.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".go":
			return nil
		}
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		parsed++
		for _, effect := range hiddenEffects(file) {
			t.Errorf("%s: move this out of the header, into a statement of its own", positions.Position(effect.Pos()))
		}
		return nil
	})
	require.NoError(t, err)
	assert.Greater(t, parsed, 100, "the walk should cover the whole module")
}

func TestHiddenEffects(t *testing.T) {
	t.Parallel()
	for statement, want := range map[string]int{
		`if err := f(); err != nil { s.n = <-c }`:   0,
		`if err = f(); err != nil {}`:               0,
		`switch v := x.(type) {}`:                   0,
		`if s.n = 1; ok {}`:                         1,
		`if m[k], err = f(); ok {}`:                 1,
		`if *p = nil; ok {}`:                        1,
		`if s.n++; ok {}`:                           1,
		`if f(); ok {}`:                             1,
		`if ok {} else if v := <-c; v {}`:           1,
		`if f(func() { s.n = 1 }) {}`:               1,
		`switch <-c {}`:                             1,
		`switch s.n = 1; v := x.(type) { default:}`: 1,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func _() { "+statement+" }", 0)
		require.NoError(t, err)
		assert.Len(t, hiddenEffects(file), want, statement)
	}
}

// hiddenEffects returns the side effects in the headers of a file's if and switch statements.
func hiddenEffects(file *ast.File) (effects []ast.Node) {
	for node := range ast.Preorder(file) {
		init, subject := header(node)
		if call, ok := init.(*ast.ExprStmt); ok {
			effects = append(effects, call)
		}
		for _, part := range []ast.Node{init, subject} {
			if part == nil {
				continue
			}
			for inner := range ast.Preorder(part) {
				if isEffect(inner) {
					effects = append(effects, inner)
				}
			}
		}
	}
	return effects
}

// header returns the two parts of the header of an if or a switch. Either may be nil.
func header(node ast.Node) (init, subject ast.Node) {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init, node.Cond
	case *ast.SwitchStmt:
		return node.Init, node.Tag
	case *ast.TypeSwitchStmt:
		return node.Init, node.Assign
	}
	return nil, nil
}

// isEffect reports whether node receives from a channel, or assigns to anything but a plain variable.
func isEffect(node ast.Node) bool {
	var targets []ast.Expr
	switch node := node.(type) {
	case *ast.UnaryExpr:
		return node.Op == token.ARROW
	case *ast.AssignStmt:
		targets = node.Lhs
	case *ast.IncDecStmt:
		targets = []ast.Expr{node.X}
	}
	for _, target := range targets {
		if _, plain := target.(*ast.Ident); !plain {
			return true
		}
	}
	return false
}
