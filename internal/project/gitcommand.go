package project

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// GitCommand is the only way in which daybook starts git. dir is the top of a worktree, or a bare repository.
// The repository's hooks, pager and file monitor do not run, and a partial clone fetches nothing.
func GitCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	// Naming the repository keeps git from looking further up, and from refusing a container's mount for its owner.
	gitDir := os.DevNull
	switch {
	case isWorktree(dir):
		gitDir = ".git"
	case isBare(dir):
		gitDir = "."
	}
	options := []string{"--git-dir=" + gitDir, "--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = dir
	cmd.Env = append(gitEnv(dir), "PATH="+os.Getenv("PATH"), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	cmd.WaitDelay = 500 * time.Millisecond // a wrapper's child may hold the pipe open
	return cmd
}

// gitEnv returns the variables that tell git in dir where its settings are. Others, such as the GIT_COMMON_DIR of a
// surrounding git hook, could point it at another repository.
func gitEnv(dir string) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		if name == "PWD" { // an includeIf may name the worktree through a symlink
			return value == dir || join(value, "") != dir
		}
		return !strings.HasPrefix(name, "GIT_CONFIG_") &&
			!slices.Contains([]string{"HOME", "XDG_CONFIG_HOME", "DEVELOPER_DIR", "USERPROFILE", "SystemRoot"}, name)
	})
	slices.Sort(env)
	return env
}
