package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/embedding/minilm"
	"daybook/internal/embedding/modelcache"
	"daybook/internal/host/setup"
	"daybook/internal/lib/owner"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
)

func (e *exam) installation(build setup.Build, unknown error) string {
	if unknown != nil {
		e.note(failure, "Run daybook by its full path.", "daybook cannot find its own folder: %v", unknown)
	} else if _, err := exec.LookPath(filepath.Join(build.BinDir, "daybook-hook")); err != nil {
		e.note(failure, `Put both binaries in one folder, as "make install" does.`, "daybook-hook is not beside daybook in %s.", build.BinDir)
	}
	if os.Getenv("DAYBOOK_DISABLE") == "1" {
		e.note(warning, "unset DAYBOOK_DISABLE", "DAYBOOK_DISABLE=1 turns every hook off.")
	}
	if !e.project.Enabled() {
		e.note(warning, "daybook enable", "The hooks are off in this project.")
	}
	return "daybook " + build.Version + " in " + build.BinDir
}

func (e *exam) model(inService api.MeaningStatus) string {
	status := modelcache.User().Status()
	switch {
	case status.State != modelcache.Ready:
		e.note(warning, status.Fix, "%s Recall matches words alone.", status.Reason)
	case inService.Error != "": // it was started with another cache folder
		e.note(warning, "daybook stop", "The running service matches words alone: %s.", inService.Error)
	case inService.Late > 0:
		e.note(warning, "It passes when the machine is less busy.", "The model was too slow for %s, for which recall matched words alone.",
			plain.Count(inService.Late, "text", "texts"))
	}
	return fmt.Sprintf("%s, with %s instructions", status.Model, minilm.InstructionSet())
}

func (e *exam) permissions() string {
	views := filepath.Join(e.project.Root, project.MemoryDir)
	if err := client.CheckOwner(e.project); err != nil {
		e.note(failure, "Run daybook as the project's owner.", "%v", err)
	}
	othersFiles := false
	for _, dir := range []string{e.project.JournalDir, views, project.DataDir(), filepath.Dir(project.UserConfig())} {
		if f := owner.FindForeign(dir); f != nil {
			othersFiles = true
			e.note(failure, "If it should be yours: "+f.Fix(), "%s belongs to %s, so daybook cannot use it.", f.Path, f.Owner)
		}
	}
	for _, dir := range []string{e.project.JournalDir, project.BackupDir(), views} {
		info, err := os.Stat(dir)
		switch {
		case errors.Is(err, fs.ErrNotExist): // it is made when it is needed
		case err != nil:
			e.note(failure, "Make the folders above it yours.", "%v", err)
		case !info.IsDir():
			e.note(failure, "Move it out of the way.", "%s is not a folder.", dir)
		case !writable(dir) && !othersFiles:
			e.note(failure, "Make it yours and writable, on a file system that is not read-only.", "%s cannot be written.", dir)
		case dir != views && shared(info): // a checkout gives the views the repository's own modes
			e.note(warning, "chmod 700 "+plain.ShellWord(dir), "Other users can read %s.", dir)
		}
	}
	return "the journal, its backup and the views can be written"
}

func (e *exam) space() string {
	const megabyte, low, critical = 1 << 20, 200, 10
	least := int64(-1)
	for _, dir := range []string{e.project.JournalDir, project.BackupDir()} {
		bytes, err := free(dir)
		if err != nil { // the check of permissions has said why
			continue
		}
		mb, level := bytes/megabyte, warning
		if least < 0 || mb < least {
			least = mb
		}
		if mb < critical {
			level = failure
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
