package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/testing/sandbox"
)

// pressTab calls the registered function as bash does, and prints "(files)" if bash would go on to file names.
const pressTab = `
eval "$(daybook completion bash)"
[[ $(complete -p daybook) == 'complete -o default -F _daybook daybook' ]] || exit 1
fallback='(files)'
compopt() { [[ $* == '+o default' ]] && fallback=; }
COMP_LINE=${1/^/} before=${1%%^*}
COMP_POINT=${#before}
_daybook
echo "${COMPREPLY[@]}" $fallback`

func TestCompletionInBash(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Link("bash")
	s.AddSampleStore()
	s.Write(".claude/memory/decisions/kakao-$(rm -r .git).json", "{}")
	s.Write("../home/other project/.claude/memory/runbooks/restart-it.json", "{}")

	for line, want := range map[string]string{ // ^ is the cursor, if that is not at the end
		"daybook un":                               "unarchive undo uninstall",
		"daybook --json un^ --help":                "unarchive undo uninstall",
		"daybook config ":                          "list get set",
		"daybook config set --user retrieval.max_": "retrieval.max_inject",
		"daybook list --":                          "--help --project --json --user --version --status --category --tag --since --until --sessions --at",
		"daybook agents --al":                      "--all",
		"daybook completion bash --l":              "",
		"daybook completion ":                      "bash zsh fish",
		"daybook list --status a":                  "active archived all",
		"daybook list --status=r":                  "retired",
		"daybook save -c t":                        "tech_debt",
		"daybook show kak":                         "kakao-first-delivery-alerts",
		`daybook retire --reason "to list" kak`:    "kakao-first-delivery-alerts",
		`daybook -C ~/other\ project show `:        "restart-it",
		"daybook show an-id ":                      "",
		"daybook retire --reason ":                 "",
		"daybook search some words ":               "",
		"daybook nonsense ":                        "",
		"daybook update an-id ":                    "(files)",
		"daybook -C ":                              "(files)",
		"daybook save ":                            "(files)",
		`daybook backup "my fi`:                    "(files)",
		"daybook show $(rm -r .git) ":              "(files)",
	} {
		assert.Equal(t, want, strings.TrimSpace(s.Run("bash", "-c", pressTab, "bash", line)), line)
	}
	assert.DirExists(t, s.Path(".git"))
	assert.NoDirExists(t, s.Path(".git/daybook"), "no service was started")
}

func TestEveryShellHasAScript(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	for _, shell := range []string{"bash", "zsh", "fish"} {
		assert.Contains(t, s.Run("daybook", "completion", shell), "daybook completion "+shell+" --line=")
	}
}
