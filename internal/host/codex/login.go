package codex

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/host"
)

// A session's account is chosen by its provider, which is OpenAI or one that config.toml defines, and by the
// variables that hold that provider's key.

const (
	// ProviderVariable holds the provider in a login. Without it, the one that config.toml chooses is meant.
	ProviderVariable = "DAYBOOK_CODEX_PROVIDER"
	// DefaultProvider is OpenAI itself.
	DefaultProvider = "openai"
)

// surroundings are the prefixes of a login's variables that choose no account.
func surroundings() []string {
	prefixes := []string{"PATH=", "USER=", "LOGNAME=", "CODEX_CA_CERTIFICATE=", "DBUS_SESSION_BUS_ADDRESS=", "DAYBOOK_LOGIN_"}
	for _, name := range host.NetworkVariables() {
		prefixes = append(prefixes, name+"=")
	}
	return prefixes
}

// Login returns this process's login, with the provider that config.toml chooses.
func Login() host.Login { return loginFor("", readText(ConfigFile(Home()))) }

// sessionLogin returns the login of the session that runs this hook, whose transcript names its provider.
func sessionLogin(provider string) host.Login {
	config := readText(ConfigFile(Home()))
	l := loginFor(provider, config)
	if provider == "" {
		return l.Unchecked()
	}
	client, _ := host.StartOfProcess(os.Getppid())
	builtIn := slices.Contains([]string{DefaultProvider, "ollama", "lmstudio", "amazon-bedrock"}, provider)
	if overridesEndpoint(client) || !builtIn && !strings.Contains(providerLines(config), provider) {
		return l.Hide("the session reaches its model through settings that are not in Codex CLI's config.toml")
	}
	return l
}

// changedProvider reports whether the latest settings near the end of a transcript name another provider than its first.
func changedProvider(transcript, first string) bool {
	const key = `"model_provider_id":"`
	end := host.Tail(transcript, 4<<20)
	i := bytes.LastIndex(end, []byte(key))
	return i >= 0 && !bytes.HasPrefix(end[i+len(key):], []byte(first+`"`))
}

func loginFor(provider, config string) host.Login {
	credentials := []string{
		HomeVariable + "=", "CODEX_API_KEY=", "CODEX_ACCESS_TOKEN=", "CODEX_OSS_",
		"OPENAI_BASE_URL=", "OPENAI_ORGANIZATION=", "OPENAI_PROJECT=",
	}
	if strings.Contains(provider+config, "amazon-bedrock") {
		credentials = append(credentials, "AWS_")
	}
	isQuote := func(r rune) bool { return r == '"' || r == '\'' }
	for _, word := range strings.FieldsFunc(providerLines(config), isQuote) { // among them is each env_key
		credentials = append(credentials, word+"=")
	}
	l := host.Login(os.Environ()).Only(credentials, surroundings())
	usual := cmp.Or(provider, DefaultProvider) == DefaultProvider && !strings.Contains(config, "model_provider")
	if provider == "" || usual {
		return l
	}
	return append(l, ProviderVariable+"="+provider)
}

// providerLines returns the lines of config.toml that define providers. The hook has no time for a parser of TOML.
func providerLines(config string) string {
	var lines strings.Builder
	inTable := false
	for line := range strings.Lines(config) {
		line = strings.TrimLeft(line, " \t\uFEFF")
		about := strings.HasPrefix(strings.TrimLeft(line, `["' `), "model_providers")
		if strings.HasPrefix(line, "[") {
			inTable = about
		}
		if (inTable || about) && !strings.HasPrefix(line, "#") {
			lines.WriteString(line)
		}
	}
	return lines.String()
}

// overridesEndpoint reports whether a client's arguments, or a profile that they name, change where its requests go.
func overridesEndpoint(client []string) bool {
	settings := optionValues(client, "-c", "--config")
	for _, profile := range optionValues(client, "-p", "--profile") {
		settings = append(settings, readText(filepath.Join(Home(), profile+".config.toml")))
	}
	all := strings.Join(settings, "\n")
	return strings.Contains(all, "base_url") || strings.Contains(all, "model_providers")
}

// optionValues returns what is given for an option, as in "-c x", "-cx", "--config x" or "--config=x".
func optionValues(words []string, short, long string) (values []string) {
	for i, word := range words {
		switch {
		case (word == short || word == long) && i+1 < len(words):
			values = append(values, words[i+1])
		case strings.HasPrefix(word, long+"="):
			values = append(values, word[len(long+"="):])
		case strings.HasPrefix(word, short):
			values = append(values, strings.TrimPrefix(word[len(short):], "="))
		}
	}
	return values
}

func readText(path string) string { return string(host.Tail(path, 1<<20)) }

// account returns the variables of a login that choose the account.
func account(l host.Login) host.Login {
	others := l.Only(surroundings())
	return slices.DeleteFunc(slices.Clone(l), func(variable string) bool {
		return strings.HasSuffix(variable, "=") && strings.Count(variable, "=") == 1 || slices.Contains(others, variable)
	})
}

// Fingerprint returns a number that the logins of one account share, and whether that is any but the stored login.
func (Host) Fingerprint(l host.Login) (fingerprint uint32, gateway bool) {
	return account(l).Fingerprint()
}

// Distinct reports whether a login's fingerprint tells it from those of other accounts.
func (Host) Distinct(l host.Login) bool { return account(l).Distinct() }
