package claude

import (
	"hash/fnv"
	"net/url"
	"os"
	"slices"
	"strings"

	"daybook/internal/host"
)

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

// Login picks the login out of this process's environment.
func Login() host.Login { return only(os.Environ(), routes, credentials, others) }

func only(l host.Login, prefixes ...[]string) host.Login {
	all := slices.Concat(prefixes...)
	return slices.DeleteFunc(slices.Clone(l), func(variable string) bool {
		return !slices.ContainsFunc(all, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

// Fingerprint returns a number that logins of one kind and destination share, and whether that is anywhere but
// the client's usual account. It is stored, so of a credential only the name goes into it, and of a
// URL only the host.
func (Host) Fingerprint(l host.Login) (fingerprint uint32, gateway bool) {
	var parts []string
	for _, variable := range only(l, credentials) {
		name, _, _ := strings.Cut(variable, "=")
		parts = append(parts, name)
	}
	for _, variable := range only(l, routes) {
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
	return h.Sum32(), len(only(l, routes)) > 0
}
