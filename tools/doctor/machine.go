package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"daybook/hooks/plugin"
	"daybook/internal/plain"
	"daybook/internal/project"
)

func (e *exam) installation() string {
	if _, err := exec.LookPath(filepath.Join(e.Build.BinDir, "daybook-hook")); err != nil {
		e.note(Failure, `Put both binaries in one folder, as "make install" does.`, "daybook-hook is not beside daybook in %s.", e.Build.BinDir)
	}
	if os.Getenv("DAYBOOK_DISABLE") == "1" {
		e.note(Warning, "unset DAYBOOK_DISABLE", "DAYBOOK_DISABLE=1 turns every hook off.")
	}
	if !e.Project.Enabled() {
		e.note(Warning, "daybook enable", "The hooks are off in this project.")
	}
	return "daybook " + e.Build.Version + " in " + e.Build.BinDir
}

func (e *exam) plugin(ctx context.Context) string {
	advice, err := plugin.Inspect(ctx, e.PluginDir, e.Build)
	if err != nil {
		e.note(Failure, "daybook install", "%v", err)
	}
	for _, a := range advice {
		e.note(Warning, strings.Join(a.Commands, " && "), "%s", a.Text)
	}
	return "registered with Claude Code"
}

func (e *exam) permissions() string {
	views := filepath.Join(e.Project.Root, project.MemoryDir)
	for _, dir := range []string{e.Project.JournalDir, project.BackupDir(), views} {
		info, err := os.Stat(dir)
		switch {
		case errors.Is(err, fs.ErrNotExist): // it is made when it is needed
		case err != nil:
			e.note(Failure, "Make the folders above it yours.", "%v", err)
		case !info.IsDir():
			e.note(Failure, "Move it out of the way.", "%s is not a folder.", dir)
		case !writable(dir):
			e.note(Failure, "Make it yours and writable, on a file system that is not read-only.", "%s cannot be written.", dir)
		case dir != views && shared(info): // a checkout gives the views the repository's own modes
			e.note(Warning, "chmod 700 "+plain.ShellWord(dir), "Other users can read %s.", dir)
		}
	}
	return "the journal, its backup and the views can be written"
}

func (e *exam) space() string {
	const megabyte, low, critical = 1 << 20, 200, 10
	least := int64(-1)
	for _, dir := range []string{e.Project.JournalDir, project.BackupDir()} {
		bytes, err := free(dir)
		if err != nil { // the check of permissions has said why
			continue
		}
		mb, level := bytes/megabyte, Warning
		if least < 0 || mb < least {
			least = mb
		}
		if mb < critical {
			level = Failure
		}
		if mb < low {
			e.note(level, "Free some space. Writing resumes by itself.", "Only %d MB are free for %s.", mb, dir)
		}
	}
	if least < 0 {
		return "not measured, since there is no journal yet"
	}
	return fmt.Sprintf("%d MB free", least)
}
