package copilot

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/host"
)

// ProviderVariable holds the address of the user's own provider of models, which then takes GitHub's place.
const ProviderVariable = "COPILOT_PROVIDER_BASE_URL"

// The prefixes of a login's variables.
var (
	credentials = []string{
		HomeVariable + "=", "COPILOT_GITHUB_TOKEN=", "GH_TOKEN=", "GITHUB_TOKEN=", "COPILOT_GH_HOST=", "GH_HOST=", "GH_CONFIG_DIR=",
		ProviderVariable + "=", "COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_BEARER_TOKEN=", "COPILOT_PROVIDER_HEADERS=",
		"COPILOT_PROVIDERS_CONFIG=",
	}
	others = []string{
		"PATH=", "USER=", "LOGNAME=", "XDG_CACHE_HOME=", "DBUS_SESSION_BUS_ADDRESS=", "CODESPACES=",
		"COPILOT_PROVIDER_", "COPILOT_MODEL=", "COPILOT_OFFLINE=",
	}
)

// Login returns this process's login.
func Login() host.Login {
	var network []string
	for _, name := range host.NetworkVariables() {
		network = append(network, name+"=")
	}
	l := host.Login(os.Environ()).Only(credentials, others, network)
	providers := cmp.Or(l.Get("COPILOT_PROVIDERS_CONFIG"), filepath.Join(HomeOf(l), "providers.json"))
	if _, err := os.Stat(providers); err == nil {
		return l.Hide("the session may use any provider in " + providers + ", and Copilot CLI does not say which")
	}
	return l
}

// account returns the variables that choose the account.
func account(l host.Login) host.Login {
	return slices.DeleteFunc(l.Only(credentials), func(variable string) bool {
		_, value, _ := strings.Cut(variable, "=")
		return value == ""
	})
}

// Fingerprint returns a number that the logins of one account share, and whether that is any but the stored login.
func (Host) Fingerprint(l host.Login) (fingerprint uint32, gateway bool) {
	return account(l).Fingerprint()
}

// Distinct reports whether a login's fingerprint tells it from those of other accounts.
func (Host) Distinct(l host.Login) bool { return account(l).Distinct() }
