package session

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/host/claude"
	"daybook/internal/project"
	"daybook/internal/testing/sandbox"
)

// guardedProject returns a project with a store, and a symlink "notes" to its decisions.
func guardedProject(t testing.TB) project.Project {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("HOME", filepath.Join(dir, "home"))
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_DATA_HOME", "")
	root := filepath.Join(dir, "project")
	require.NoError(t, os.CopyFS(filepath.Join(root, project.MemoryDir), sandbox.SampleStore()))
	require.NoError(t, os.MkdirAll(filepath.Join(root, ".git"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(root, ".git/HEAD"), nil, 0o600))
	require.NoError(t, os.Symlink(".claude/memory/decisions", filepath.Join(root, "notes")))
	p, err := project.Find(root)
	require.NoError(t, err)
	return p
}

func shellVerdict(p project.Project, command string) (string, host.Reply) {
	profile := claude.Host{}.Profile()
	return guardShell(p, profile, readShell(p, profile, &host.Event{Cwd: p.Root, Tool: host.Tool{Command: command}}))
}

var deniedCommands = map[string][]string{
	"views": {
		`echo x > .claude/memory/index.md`,
		`echo x >> "$CLAUDE_PROJECT_DIR"/.claude/memory/index.md`,
		`echo x &> $(git rev-parse --show-toplevel)/.claude/memory/index.md`,
		`echo x >& "$(pwd)/.claude/memory/index.md"`,
		"cat > .claude/memory/decisions/new.json <<'END'\n{}\nEND",
		`echo x | sudo tee -a notes/new.json`,
		`echo x > .cla'ude'/MEM\ORY/index.md`,
		`echo x > notes/../index.md`,
		`cd .claude && cd memory && touch decisions/a.json`,
		`d=.claude/memory; rm "$d"/decisions/*.json`,
		`export D=.claude; rm -rf $D/memory`,
		`for f in .claude/memory/*/*.json; do rm "$f"; done`,
		`rm -rf .claude`,
		`rm .claude/memory/*.md`,
		`rm -r .claude/memory/decisions`,
		`rm .claude/memory/decisions/$NAME`,
		`rm -rf .claude/*`,
		`rm .claude/{settings.json,memory/index.md}`,
		`rm .claude/memory/decisions/$NAME.json`,
		`mv .claude/memory/index.md /tmp/`,
		`cp a.json notes`,
		`cp -t .claude/memory/decisions a.json`,
		`ln -sf /tmp/x .claude/memory/index.md`,
		`sed -i.bak 's/a/b/' .claude/memory/index.md`,
		`perl -pi -e 's/a/b/' .claude/memory/decisions/*.json`,
		"cd .claude && apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: memory/index.md\n*** End Patch\nEOF",
		`dd if=a of=.claude/memory/index.md`,
		`sort -o .claude/memory/index.md a`,
		`find .claude/memory -name '*.json' -delete`,
		`find .claude/memory/decisions -type f -exec sed -i s/a/b/ {} +`,
		`bash -lc 'echo x > .claude/memory/index.md'`,
		`bash -euo pipefail -c 'rm .claude/memory/index.md'`,
		`eval "rm .claude/memory/index.md"`,
		`echo "$(timeout 5 env A=b rm .claude/memory/index.md)"`,
		`git show HEAD:a > .claude/memory/index.md`,
		"rm .claude/memory/index.md\nif then",
	},
	"journal":  {`rm -rf .git/daybook`, `: > .git/daybook/service.json`, `truncate -s 0 ~/.local/share/daybook/backups/x`},
	"settings": {`echo {} > ~/.config/daybook/config.json`, `cp a "${XDG_CONFIG_HOME:-$HOME/.config}/daybook/config.json"`},
	"identity": {
		`CLAUDECODE= daybook erase x --yes`, `env -u CLAUDECODE daybook config set --user a b`, `env -i /bin/daybook retire x`,
		`unset CLAUDECODE; daybook erase x`, `CLAUDE_CODE_SESSION_ID=other daybook save -c decision x`,
		`env -uCODEX_THREAD_ID daybook erase x`, `export -n GEMINI_CLI; daybook erase x`, `declare +x COPILOT_CLI; daybook erase x`,
		`exec -c daybook erase x`,
	},
}

var passedCommands = []string{
	``,
	`cat .claude/memory/index.md 2>&1 > /tmp/copy`,
	`grep -ri postgres .claude/memory | tee found.txt`,
	`sed -n 1,5p .claude/memory/index.md`,
	`sed -e's/id/name/' .claude/memory/index.md`,
	`perl -Mstrict -Ilib -ne print .claude/memory/index.md`,
	`cp -r .claude/memory /tmp/backup`,
	`rsync -a ./ /tmp/copy/ --exclude .claude/memory`,
	`find .claude/memory -name '*.json' -exec cat {} \;`,
	`git add .claude/memory && git checkout -- .claude/memory && git rm -r --cached .claude/memory`,
	`git commit -m "rm .claude/memory/index.md > .claude/memory/x"`,
	"cat > README.md <<'END'\nrm .claude/memory/index.md\nEND",
	`mkdir -p .claude/memory && echo {} > .claude/memory/memory-config.json`,
	`cd .claude/memory && sed -i 's/.*a/b/' memory-config.json && cat index.md >&2 && cat index.md > $OUT`,
	`cp /tmp/memory-config.json .claude/memory/`,
	`(cd .claude/memory && ls); echo x > index.md`,
	`cd .claude/memory; cd -; echo x > index.md`,
	`rm .claude/memory/.gitignore .claude/memory/decisions/a.json.invalid.17`,
	`echo x >> .claude/memory/MEMORY.md; touch .claude/memory/decisions/why.md .claude/memory/logs/today.md`,
	`rm .claude/memory/decisions/*.md .claude/memory/notes-*.md; rm -r .claude/memory/logs .claude/memory/drafts`,
	`echo {} > .claude/memory/state.json; echo {} > .claude/memory/decisions/My_List.json`,
	`rm notes .claude/settings.json .claude/memory-notes.md`,
	`echo x > docs/.claude/memory/index.md`,
	`daybook save -c decision "Use > and rm with care" > saved.txt`,
	`env -u CLAUDECODE make test`,
	`export -n EDITOR; export GEMINI_CLI; daybook list`,
	// These would never end if they were expanded in full.
	`echo {1..999999999}{1..999999999}`,
	`a=x;` + strings.Repeat(`a=$a$a;`, 100),
	`a='eval $a'; eval $a`,
	`a='eval "$a";'; a=$a$a$a$a; a=$a$a$a$a; a=$a$a$a$a; eval "$a"`,
	`a=` + strings.Repeat("x", 1000) + `; echo ` + strings.Repeat(`$a`, 90000),
	strings.Repeat(`$(`, 60000) + strings.Repeat(`)`, 60000),
	strings.Repeat(`{ `, 100000),
	`echo $((` + strings.Repeat(`(`, 200000),
}

func TestTheShellGuardDeniesPlainWrites(t *testing.T) {
	p := guardedProject(t)
	for want, commands := range deniedCommands {
		for _, command := range commands {
			if what, verdict := shellVerdict(p, command); assert.NotZero(t, verdict, command) {
				assert.Equal(t, want, what, command)
				assert.Equal(t, host.Deny, verdict.Decision)
			}
		}
	}
}

func TestTheShellGuardHasNoVerdictOnAnythingElse(t *testing.T) {
	p := guardedProject(t)
	for _, command := range passedCommands {
		_, verdict := shellVerdict(p, command)
		assert.Zero(t, verdict, command)
	}
}

func FuzzShellGuard(f *testing.F) {
	p := guardedProject(f)
	for _, command := range deniedCommands["views"] {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if _, verdict := shellVerdict(p, command); verdict != (host.Reply{}) {
			require.Equal(t, host.Deny, verdict.Decision)
		}
	})
}
