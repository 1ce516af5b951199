package ui

import (
	"cmp"
	"embed"
	"io/fs"
	"net/http"
	"path"
)

//go:embed page
var embedded embed.FS

// servePage serves the page's files, and says where to go instead of any other path.
func servePage(w http.ResponseWriter, r *http.Request) {
	name := path.Join("page", cmp.Or(r.PathValue("file"), "index.html"))
	if info, err := fs.Stat(embedded, name); err != nil || info.IsDir() {
		http.Error(w, `The viewer has no such page. Open the address that "daybook ui" printed.`, http.StatusNotFound)
		return
	}
	http.ServeFileFS(w, r, embedded, name)
}
