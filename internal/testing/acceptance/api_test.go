package acceptance

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const apiFile = "testdata/api.txt"

var rewriteAPI = flag.Bool("rewrite-api", false, "write the exported API to "+apiFile)

// What is exported outside an internal folder is promised to other programs for good.
func TestExportedAPI(t *testing.T) {
	t.Parallel()
	current := exportedAPI(t)
	if *rewriteAPI {
		require.NoError(t, os.WriteFile(apiFile, []byte(strings.Join(current, "\n")+"\n"), 0o644))
	}
	data, err := os.ReadFile(apiFile)
	require.NoError(t, err)
	promised := strings.Split(strings.TrimSpace(string(data)), "\n")
	if broken := missing(promised, current); broken != "" {
		t.Errorf("These were removed or changed, which breaks the programs that use them. Keep them, and add the new form beside them:\n%s", broken)
	}
	if added := missing(current, promised); added != "" {
		t.Errorf("These are new, and could never be taken back. Unexport them, or promise them with "+
			"\"go test ./internal/testing/acceptance -run ExportedAPI -rewrite-api\":\n%s", added)
	}
}

func missing(lines, from []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(from, line) }), "\n")
}

// exportedAPI returns a sorted line for each name, field and method that another module can use.
func exportedAPI(t *testing.T) (lines []string) {
	list := exec.Command("go", "list", "-export", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`, "daybook/...")
	list.Stderr = t.Output()
	out, err := list.Output()
	require.NoError(t, err)
	compiled := map[string]string{}
	for line := range strings.Lines(string(out)) {
		if path, file, _ := strings.Cut(strings.TrimSpace(line), " "); !strings.Contains(path+"/", "/internal/") && file != "" {
			compiled[path] = file
		}
	}
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for path := range compiled {
		pkg, err := load.Import(path)
		require.NoError(t, err)
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				for _, line := range declaration(pkg.Scope().Lookup(name)) {
					lines = append(lines, path+"."+name+line)
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// declaration returns what follows an object's name in each of its lines.
func declaration(object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{" const " + spell(object.Type()) + " = " + object.Val().ExactString()}
	case *types.Var:
		return []string{" var " + spell(object.Type())}
	case *types.Func:
		return []string{" " + spell(object.Type())}
	}
	named := object.Type()
	lines := []string{" type " + spell(named.Underlying())} // whole, since a new method breaks an interface's implementers
	if s, ok := named.Underlying().(*types.Struct); ok {
		lines = append(fields(s), " type struct")
	}
	for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		if name := method.Obj().Name(); token.IsExported(name) {
			kind := " pointer method "
			if types.NewMethodSet(named).Lookup(nil, name) != nil {
				kind = " method "
			}
			lines = append(lines, "."+name+kind+spell(method.Type()))
		}
	}
	return lines
}

func fields(s *types.Struct) (lines []string) {
	for field := range s.Fields() {
		if field.Exported() {
			lines = append(lines, "."+field.Name()+" field "+spell(field.Type()))
		} else if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			lines = append(lines, fields(inner)...)
		}
	}
	return lines
}

// spell leaves out the names of a function's parameters, which may change.
func spell(t types.Type) string {
	f, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	var generic, in, out []string
	for p := range f.TypeParams().TypeParams() {
		generic = append(generic, "["+spell(p)+" "+spell(p.Constraint())+"]")
	}
	for v := range f.Params().Variables() {
		in = append(in, spell(v.Type()))
	}
	if f.Variadic() {
		in[len(in)-1] = "..." + strings.TrimPrefix(in[len(in)-1], "[]")
	}
	for v := range f.Results().Variables() {
		out = append(out, spell(v.Type()))
	}
	return strings.TrimSuffix(fmt.Sprintf("func%s(%s) (%s)", strings.Join(generic, ""), strings.Join(in, ", "), strings.Join(out, ", ")), " ()")
}
