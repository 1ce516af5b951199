package drafter

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"daybook/internal/host"
	"daybook/internal/host/codex"
	"daybook/internal/host/codex/configfile"
)

// A route leads a client that ignores the user's config.toml to the session's account all the same. The rest of
// that file stays out, since it can add tools.
type route struct {
	model string // empty for the provider's default
	args  []string
	env   []string
}

// models are OpenAI's models of each size.
var models = map[string]string{"haiku": "gpt-6-luna", "sonnet": "gpt-6.2-sol", "opus": "gpt-6.3-astra"}

// accountKeys are the settings that say where the stored login is, and where it is sent.
var accountKeys = []string{
	"openai_base_url", "chatgpt_base_url", "cli_auth_credentials_store", "forced_login_method", "forced_chatgpt_workspace_id",
	"analytics", "feedback",
}

// A table is a part of config.toml that is passed on, whatever it holds.
type table = map[string]any

// routeFor returns the route to a model of some size.
func routeFor(login host.Login, size string) (r route, err error) {
	file, err := configfile.Open(codex.ConfigFile(codex.HomeOf(login)))
	if err != nil {
		return r, err
	}
	var config table
	if err := configfile.Decode(file, &config); err != nil {
		return r, err
	}
	usual := cmp.Or(member[string](config, "model_provider"), codex.DefaultProvider)
	provider := cmp.Or(login.Get(codex.ProviderVariable), usual)
	r.args = append(setting("model_provider", provider), setting("model_reasoning_effort", "low")...)
	for _, key := range accountKeys {
		if value, set := config[key]; set {
			r.args = append(r.args, setting(key, value)...)
		}
	}
	if definition := member[table](member[table](config, "model_providers"), provider); definition != nil {
		r.env = moveSecrets(definition)
		r.args = append(r.args, setting("model_providers", table{provider: definition})...)
	}
	switch provider {
	case codex.DefaultProvider:
		r.model = cmp.Or(models[size], size)
	case usual: // Another provider has other models, of which only the user's is known.
		r.model = member[string](config, "model")
	}
	if r.model != "" {
		r.args = append(r.args, "--model", r.model)
	}
	return r, nil
}

// member returns a table's value, or the zero value if it has none of that type.
func member[T any](t table, key string) T {
	value, _ := t[key].(T)
	return value
}

// moveSecrets makes a provider's definition name variables for its token and headers, and returns those. Any user
// of the machine can read a process's arguments.
func moveSecrets(definition table) (env []string) {
	variable := func(value any) string {
		name := "DAYBOOK_PROVIDER_SECRET_" + strconv.Itoa(len(env))
		env = append(env, fmt.Sprintf("%s=%v", name, value))
		return name
	}
	if token, set := definition["experimental_bearer_token"]; set && definition["env_key"] == nil {
		definition["env_key"] = variable(token)
	}
	if headers := member[table](definition, "http_headers"); headers != nil {
		named := table{}
		for _, header := range slices.Sorted(maps.Keys(headers)) {
			named[header] = variable(headers[header])
		}
		maps.Copy(named, member[table](definition, "env_http_headers"))
		definition["env_http_headers"] = named
	}
	delete(definition, "experimental_bearer_token")
	delete(definition, "http_headers")
	return env
}

// setting returns the arguments that give a setting a value.
func setting(key string, value any) []string {
	var text strings.Builder
	_ = toml.NewEncoder(&text).SetTablesInline(true).Encode(table{key: value}) // Texts and decoded TOML always encode.
	return []string{"-c", strings.Replace(strings.TrimSpace(text.String()), " = ", "=", 1)}
}
