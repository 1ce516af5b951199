package claude

import (
	"os"
	"slices"
	"strings"

	"daybook/internal/host"
)

// The prefixes of a login's variables.
var (
	providers   = []string{"CLAUDE_CODE_USE_"}
	credentials = []string{"ANTHROPIC_", "CLAUDE_CODE_OAUTH_", "CLAUDE_CODE_API_KEY_FILE_", "CLAUDE_CODE_CLIENT_", "CLAUDE_CONFIG_DIR="}
	clouds      = []string{"AWS_", "GOOGLE_", "GCLOUD_", "CLOUD_ML_", "VERTEX_", "AZURE_"}
	others      = []string{"PATH=", "USER=", "LOGNAME=", "CLAUDE_CODE_SKIP_", "CLAUDE_CODE_DISABLE_", "DISABLE_", "SSL_CERT_"}
)

// loginIn picks the login out of an environment.
func loginIn(environment []string) host.Login {
	var network []string
	for _, name := range host.NetworkVariables() {
		network = append(network, name+"=")
	}
	return host.Login(environment).Only(providers, credentials, clouds, others, network)
}

// LoginAt returns the login of a command that a person runs for a folder. A credential in its environment is
// their choice. Without one, the folder's settings count as they do for a session.
func LoginAt(launch string) host.Login {
	l := withoutDeclinedKey(loginIn(os.Environ()))
	if len(account(l).Secrets()) > 0 {
		return l
	}
	return hideFor(l, hiddenBySettings(l, projectSettings(launch)))
}

// account returns the variables that choose the account. Those of a cloud do only if a provider is chosen.
func account(l host.Login) host.Login {
	chosen := l.Only(providers, credentials)
	if len(l.Only(providers)) > 0 {
		chosen = append(chosen, l.Only(clouds)...)
	}
	return slices.DeleteFunc(chosen, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return value == "" || strings.Contains(name, "_MODEL") || name == "ANTHROPIC_LOG" || name == "ANTHROPIC_BETAS"
	})
}

// Fingerprint returns a number that the logins of one account share, and whether that is any but the client's
// stored login.
func (Host) Fingerprint(l host.Login) (fingerprint uint32, gateway bool) {
	return account(l).Fingerprint()
}

// Distinct reports whether a login's fingerprint tells it from those of other accounts.
func (Host) Distinct(l host.Login) bool { return account(l).Distinct() }
