package claude

import (
	"hash/fnv"
	"net/url"
	"os"
	"slices"
	"strconv"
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
	return only(environment, providers, credentials, clouds, others, network)
}

// Login is LoginAt for the folder in which this process was started.
func Login() host.Login { return LoginAt(LaunchDir()) }

// LoginAt returns the login of a command that a person runs for a folder. A credential in its environment is
// their choice. Without one, the folder's settings count as they do for a session.
func LoginAt(launch string) host.Login {
	l := withoutDeclinedKey(loginIn(os.Environ()))
	if len(account(l).Secrets()) > 0 {
		return l
	}
	return hideFor(l, hiddenBySettings(l, projectSettings(launch)))
}

func only(l host.Login, prefixes ...[]string) host.Login {
	all := slices.Concat(prefixes...)
	return slices.DeleteFunc(slices.Clone(l), func(variable string) bool {
		return !slices.ContainsFunc(all, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

// account returns the variables that choose the account. Those of a cloud do only if a provider is chosen.
func account(l host.Login) host.Login {
	chosen := only(l, providers, credentials)
	if len(only(l, providers)) > 0 {
		chosen = append(chosen, only(l, clouds)...)
	}
	return slices.DeleteFunc(chosen, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return value == "" || strings.Contains(name, "_MODEL") || name == "ANTHROPIC_LOG" || name == "ANTHROPIC_BETAS"
	})
}

// longSecret is the length from which a secret is taken to be made by a machine, and so cannot be guessed.
const longSecret = 24

// Fingerprint returns a number that the logins of one account share, and whether that is any but the client's
// stored login. The number is stored. So of a URL only the host goes into it, of a long secret a checksum of
// 16 bits, which is far too little to recover it, and of a short secret only the name.
func (Host) Fingerprint(l host.Login) (fingerprint uint32, gateway bool) {
	var parts []string
	for _, variable := range account(l) {
		switch name, value, _ := strings.Cut(variable, "="); {
		case strings.HasSuffix(name, "_URL"):
			parts = append(parts, name+"="+hostOf(value))
		case !host.SecretName(name):
			parts = append(parts, variable)
		case len(value) >= longSecret:
			parts = append(parts, name+"="+strconv.Itoa(int(checksum(value)>>16)))
		default:
			parts = append(parts, name)
		}
	}
	if len(parts) == 0 {
		return 0, false
	}
	slices.Sort(parts)
	return checksum(strings.Join(parts, "\x00")), true
}

// Distinct reports whether a login's fingerprint tells it from those of other accounts. With a short secret it does not.
func (Host) Distinct(l host.Login) bool {
	return !slices.ContainsFunc(account(l), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return host.SecretName(name) && len(value) < longSecret
	})
}

func hostOf(endpoint string) string {
	u, err := url.Parse(endpoint)
	if err != nil {
		return ""
	}
	return u.Host
}

func checksum(text string) uint32 {
	h := fnv.New32a()
	h.Write([]byte(text))
	return h.Sum32()
}
