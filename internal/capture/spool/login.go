package spool

import (
	"hash/fnv"
	"net/url"
	"slices"
	"strings"
)

// A Login is the variables, as NAME=value, with which a session's client is found and reaches its model.
type Login []string

const baseURL = "ANTHROPIC_BASE_URL="

var (
	routes      = []string{baseURL, "CLAUDE_CODE_USE_", "CLAUDE_CONFIG_DIR="}
	credentials = []string{"ANTHROPIC_", "CLAUDE_CODE_OAUTH_", "CLAUDE_CODE_CLIENT_"}
	others      = []string{
		"PATH=", "USER=", "LOGNAME=", "AWS_", "GOOGLE_", "GCLOUD_", "CLOUD_ML_", "VERTEX_", "AZURE_",
		"CLAUDE_CODE_SKIP_", "CLAUDE_CODE_DISABLE_", "DISABLE_", "NODE_EXTRA_CA_CERTS=", "SSL_CERT_",
		"HTTP_PROXY=", "HTTPS_PROXY=", "NO_PROXY=", "http_proxy=", "https_proxy=", "no_proxy=",
	}
)

// LoginOf picks the login out of an environment.
func LoginOf(environ []string) Login { return Login(environ).only(routes, credentials, others) }

func (l Login) only(prefixes ...[]string) Login {
	all := slices.Concat(prefixes...)
	return slices.DeleteFunc(slices.Clone(l), func(variable string) bool {
		return !slices.ContainsFunc(all, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

// Fingerprint returns a number that logins of one kind and destination share, and whether that is anywhere but
// the client's usual account. It is stored, so of a credential only the name goes into it, and of a
// URL only the host.
func (l Login) Fingerprint() (fingerprint uint32, gateway bool) {
	var parts []string
	for _, variable := range l.only(credentials) {
		name, _, _ := strings.Cut(variable, "=")
		parts = append(parts, name)
	}
	for _, variable := range l.only(routes) {
		if endpoint, ok := strings.CutPrefix(variable, baseURL); !ok {
			parts = append(parts, variable)
		} else if u, err := url.Parse(endpoint); err == nil {
			parts = append(parts, u.Host)
		}
	}
	if len(parts) == 0 {
		return 0, false
	}
	slices.Sort(parts)
	h := fnv.New32a()
	h.Write([]byte(strings.Join(parts, "\x00")))
	return h.Sum32(), len(l.only(routes)) > 0
}

// Secrets returns the values that must not be stored or shown to a model.
func (l Login) Secrets() (values []string) {
	const shortest = 8
	for _, variable := range l {
		name, value, _ := strings.Cut(variable, "=")
		secret := func(word string) bool { return strings.Contains(name, word) }
		if len(value) >= shortest && slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "HEADERS"}, secret) {
			values = append(values, value)
		}
	}
	return values
}
