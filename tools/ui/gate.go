package ui

import (
	"crypto/subtle"
	"net/http"
	"strings"
)

// policy lets the page load its own files and nothing else. Trusted types with no policy to make
// them means that no string can become markup or script, whatever the page's code does.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

// A gate admits the viewer's own page and no one else.
//
// The token is the first segment of every path. A cookie would be sent to every other port of this
// host as well; a path is only ever sent here, given that the page names no referrer.
type gate struct {
	host   string
	token  string
	inside http.Handler
}

func (g gate) origin() string { return "http://" + g.host }
func (g gate) url() string    { return g.origin() + "/" + g.token + "/" }

func (g gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Cache-Control", "no-store")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")

	token, _, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch origin := r.Header.Get("Origin"); {
	case r.Host != g.host: // as when a web site points its own name at this machine
		http.Error(w, "This viewer answers only to "+g.host+".", http.StatusForbidden)
	case origin != g.origin() && (origin != "" || r.Method == http.MethodPost):
		http.Error(w, "This viewer answers only to its own page.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) != 1:
		http.Error(w, `Open the whole address that "daybook ui" printed. It changes with every run.`, http.StatusForbidden)
	case !slash: // the page's files are named relative to it
		http.Redirect(w, r, g.url(), http.StatusFound)
	default:
		http.StripPrefix("/"+g.token, g.inside).ServeHTTP(w, r)
	}
}
