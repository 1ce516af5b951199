package claudemem

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// files returns the paths in a column that are inside the project, from the top of a checkout.
func (r row) files(column string, checkouts []string) []string {
	files := r.list(column)
	for i, file := range files {
		files[i] = r.relative(path.Clean(strings.ReplaceAll(file, `\`, "/")), checkouts)
	}
	return present(files...)
}

// relative returns "" for a file outside the project.
//
// The row may be from a worktree that is gone, or from before the project moved. Its top folder is then known
// only by the name that the row has for it. For a project's own name, which /etc/shop has too, the file must exist.
func (r row) relative(file string, checkouts []string) string {
	if filepath.IsLocal(file) && !strings.HasPrefix(file, "~") && !strings.Contains(file, ":/") {
		return file
	}
	exists := func(name string) bool {
		return name != "" && slices.ContainsFunc(checkouts, func(top string) bool {
			_, err := os.Lstat(filepath.Join(top, name))
			return err == nil
		})
	}
	var inside string
	for _, top := range checkouts { // one may lie within another
		if rest, ok := strings.CutPrefix(file, filepath.ToSlash(top)+"/"); ok && (inside == "" || len(rest) < len(inside)) {
			inside = rest
		}
	}
	repository, worktree, isLinked := strings.Cut(r["project"], "/")
	if _, rest, found := strings.Cut(file, "/"+worktree+"/"); isLinked && found && !exists(inside) {
		return rest
	}
	for rest, found := file, inside == ""; found; {
		_, rest, found = strings.Cut(rest, "/"+repository+"/")
		if exists(rest) {
			return rest
		}
		rest = "/" + rest
	}
	return inside
}
