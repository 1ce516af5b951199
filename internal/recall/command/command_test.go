package command_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/recall/command"
)

func of(line string) command.Command { return command.Distinct([][]string{strings.Fields(line)})[0] }

func TestACommandIsNamedAsPeopleNameIt(t *testing.T) {
	for line, name := range map[string]string{
		"git commit -m fix":                    "git commit",
		"/usr/bin/git -C src -c a=b push":      "git push",
		"terraform -chdir=prod apply plan.out": "terraform apply",
		"kubectl -n shop delete pod web":       "kubectl delete",
		"npm run build -- --watch":             "npm run build",
		"docker compose -f dev.yml down":       "docker compose down",
		"gh pr merge 12":                       "gh pr merge",
		"./scripts/deploy.sh prod":             "deploy.sh",
		"bash -e deploy.sh prod":               "deploy.sh",
		"python3 -m pytest -q":                 "pytest",
		"rm -f -r build":                       "rm -rf",
		"rm a.txt":                             "rm",
		"pytest -x tests/unit":                 "pytest",
		"rm -rf build":                         "rm -rf",
	} {
		assert.Equal(t, name, of(line).String())
	}
	assert.Equal(t, []command.Command{{"git", "add"}}, command.Distinct([][]string{{"ls"}, {}, {"git", "add", "a"}, {"git", "add", "."}}))
}

func TestOnlyTheWholeNameCounts(t *testing.T) {
	for _, c := range []struct {
		line, text string
		named      bool
	}{
		{"git commit", "Sign each `git commit` (with -S).", true},
		{"git commit", "Never GIT COMMIT.", true},
		{"git commit", "Prefer git commit-tree here", false},
		{"make -j8", "Never make breaking changes", false},
		{"make -j8", "Always run make first", true},
		{"rm -fr x", "Never rm -r the cache", true},
		{"git status", "Never git commit", false},
		{"npm run build", "Don't npm run deploy by hand", false},
		{"./deploy.sh", "Only CI runs scripts/deploy.sh.", true},
	} {
		assert.Equal(t, c.named, of(c.line).NamedIn(c.text), "%+v", c)
	}
}

func TestAnActionIsFoundInAnyInflection(t *testing.T) {
	for _, c := range []struct {
		line, text string
		found      bool
	}{
		{"git commit", "ALWAYS run gofmt before committing", true},
		{"terraform apply", "A plan is reviewed before it is applied", true},
		{"git merge", "Squash when merging", true},
		{"git commit", "Ask the committee", false},
		{"git add .", "Do not add dependencies", false},
		{"make", "Make it simple", false},
	} {
		assert.Equal(t, c.found, of(c.line).ActionIn(c.text), "%+v", c)
	}
}
