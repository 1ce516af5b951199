package gemini

import (
	"os"
	"slices"
	"strings"

	"daybook/internal/host"
)

// accountVariables are the prefixes of the variables that choose an account.
func accountVariables() []string {
	return []string{
		HomeVariable + "=", "GEMINI_API_KEY", "GEMINI_CLI_CUSTOM_HEADERS=", "GEMINI_CLI_USE_COMPUTE_ADC=", "GEMINI_CLI_SYSTEM_",
		"GOOGLE_API_KEY=", "GOOGLE_APPLICATION_CREDENTIALS=", "GOOGLE_CLOUD_", "GOOGLE_GENAI_",
		"GOOGLE_GEMINI_BASE_URL=", "GOOGLE_VERTEX_BASE_URL=", "CODE_ASSIST_", "CLOUD_SHELL=",
	}
}

// Login returns this process's login, for a session that starts in a folder.
func Login(launch string) host.Login {
	surroundings := []string{"PATH=", "USER=", "LOGNAME=", "DBUS_SESSION_BUS_ADDRESS=", "GEMINI_FORCE_"}
	for _, name := range host.NetworkVariables() {
		surroundings = append(surroundings, name+"=")
	}
	login := host.Login(os.Environ()).Only(accountVariables(), surroundings)
	// The hook has no time to parse settings.
	user, project := host.ReadText(SettingsFile()), host.ReadText(ProjectSettingsFile(launch))
	method := loginMethod(user)
	if chosen := loginMethod(project); chosen != "" && chosen != method {
		return login.Hide("the project's .gemini/settings.json chooses how the session logs in")
	}
	redacted := redacts(user) || redacts(project) || os.Getenv("GITHUB_SHA") != "" || os.Getenv("SURFACE") == "Github"
	if redacted && method != "oauth-personal" && login.Get("GEMINI_API_KEY") == "" {
		return login.Hide("Gemini CLI hides the session's key from hooks")
	}
	return login
}

// loginMethod returns the value of security.auth.selectedType in the text of settings.
func loginMethod(settings string) string {
	_, rest, _ := strings.Cut(settings, `"selectedType"`)
	_, rest, _ = strings.Cut(rest, `"`)
	method, _, _ := strings.Cut(rest, `"`)
	return method
}

// redacts reports whether settings have the client keep secret variables from hooks.
func redacts(settings string) bool {
	_, rest, _ := strings.Cut(settings, `"environmentVariableRedaction"`)
	members, _, _ := strings.Cut(rest, "}")
	return strings.Contains(members, "true")
}

// account returns the variables of a login that choose the account.
func account(l host.Login) host.Login {
	return slices.DeleteFunc(l.Only(accountVariables()), func(variable string) bool {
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
