package claude

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
)

// A setup is the surroundings of a hook.
type setup struct {
	hook, client, arguments []string          // the client has the hook's variables too
	files                   map[string]string // under the home, whose repository is shop
}

// login returns the login that a hook finds at the end of a turn, in a session that was started in shop/web.
func (s setup) login(t *testing.T) host.Login {
	home := t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	}
	write("shop/.git/HEAD", "ref: refs/heads/main\n")
	write("shop/web/index.html", "")
	for name, text := range s.files {
		write(name, text)
	}

	client := exec.Command("/bin/sh", append([]string{"-c", "echo; read line", "claude"}, s.arguments...)...)
	client.Env = append(append([]string{"HOME=" + home}, s.hook...), s.client...)
	input, err := client.StdinPipe()
	require.NoError(t, err)
	output, err := client.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, client.Start())
	defer func() { _, _ = input.Close(), client.Wait() }()
	_, err = output.Read(make([]byte, 1)) // it is running
	require.NoError(t, err)

	for _, variable := range loginIn(os.Environ()) {
		name, _, _ := strings.Cut(variable, "=")
		t.Setenv(name, "")
		require.NoError(t, os.Unsetenv(name))
	}
	own := []string{"HOME=" + home, launchVariable + "=" + home + "/shop/web", processVariable + "=" + strconv.Itoa(client.Process.Pid), attendedVariable + "=1"}
	for _, variable := range append(own, s.hook...) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	e, prompt := host.Event{Kind: host.TurnEnd}, host.Event{Kind: host.Prompt}
	Host{}.Environment(&e)
	Host{}.Environment(&prompt)
	assert.False(t, prompt.Login.Checked())
	assert.Equal(t, e.Login, Host{}.Check(prompt.Login), "the service can check a prompt's login")
	return e.Login
}

func TestALoginThatADrafterWouldNotGetIsNoticed(t *testing.T) {
	const helper, token = `{"apiKeyHelper": "vault read key"}`, "CLAUDE_CODE_OAUTH_TOKEN=the-token"
	type files = map[string]string
	for name, c := range map[string]struct {
		setup
		want string
	}{
		"the stored login":       {setup{}, ""},
		"a visible key":          {setup{hook: []string{"ANTHROPIC_API_KEY=key"}}, ""},
		"a visible token":        {setup{hook: []string{token}}, ""},
		"a hidden token":         {setup{client: []string{token}}, "CLAUDE_CODE_OAUTH_TOKEN"},
		"an empty token":         {setup{client: []string{"CLAUDE_CODE_OAUTH_TOKEN="}}, ""},
		"a hidden key":           {setup{client: []string{"ANTHROPIC_API_KEY=the-token"}}, "ANTHROPIC_API_KEY"},
		"a token in a pipe":      {setup{hook: []string{"CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR=3"}}, "FILE_DESCRIPTOR"},
		"an unused cloud key":    {setup{client: []string{"AWS_SECRET_ACCESS_KEY=the-token"}}, ""},
		"a cloud key":            {setup{hook: []string{"CLAUDE_CODE_USE_BEDROCK=1"}, client: []string{"AWS_SECRET_ACCESS_KEY=the-token"}}, "AWS_SECRET"},
		"a project's helper":     {setup{files: files{"shop/web/.claude/settings.json": "\uFEFF" + helper + "\r\n"}}, "apiKeyHelper"},
		"a local helper above":   {setup{files: files{"shop/.claude/settings.local.json": helper}}, "settings.local.json"},
		"the user's helper":      {setup{files: files{".claude/settings.json": helper}}, ""},
		"the same helper twice":  {setup{files: files{".claude/settings.json": helper, "shop/web/.claude/settings.json": helper}}, ""},
		"a project's token":      {setup{files: files{"shop/web/.claude/settings.json": `{"env": {"N": 1, "CLAUDE_CODE_OAUTH_TOKEN": "the-token"}}`}}, "OAUTH_TOKEN"},
		"a helper in a flag":     {setup{arguments: []string{"--settings", helper}}, "--settings"},
		"a helper in its file":   {setup{arguments: []string{"--settings=work.json"}, files: files{"shop/web/work.json": helper}}, "work.json"},
		"settings of other kind": {setup{arguments: []string{"--settings", "{}"}, files: files{"shop/web/.claude/settings.json": `{"model": "opus"}`}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			login := c.login(t)
			assert.Equal(t, c.want == "", login.Whole(), login.Hidden())
			assert.Contains(t, login.Hidden(), c.want)
			if len(c.client) > 0 {
				assert.NotContains(t, strings.Join(login, " "), "the-token")
			}
		})
	}
}

func TestAClientThatCannotBeReadLeavesTheLoginUnchecked(t *testing.T) {
	assert.False(t, setup{hook: []string{processVariable + "=0"}}.login(t).Checked())
}

func TestAKeyThatTheUserDeclinedIsNoPartOfTheLogin(t *testing.T) {
	const key = "ANTHROPIC_API_KEY=only-its-last-twenty-characters"
	s := setup{hook: []string{key}, files: map[string]string{".claude.json": `{"customApiKeyResponses": {"rejected": ["` + key[len(key)-20:] + `"]}}`}}
	assert.NotContains(t, s.login(t), key)

	s.hook = append(s.hook, attendedVariable+"=0")
	assert.Contains(t, s.login(t), key, "a headless client uses it all the same")
}
