// Package program finds a host's client and runs it on a session's login, for a drafter.
package program

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/internal/host"
	"daybook/internal/model"
)

// A Client is a host's own program.
type Client struct {
	Name string // on the PATH
	// Login is laid over the few variables that the client takes from this process.
	Login host.Login
}

// inherited are the variables that a client takes from this process. The macOS keychain needs USER.
var inherited = []string{
	"HOME", "PATH", "TMPDIR", "USER", "LOGNAME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR",
	"USERPROFILE", "SystemRoot", "TEMP", "APPDATA", "LOCALAPPDATA", // Windows
}

// Environ returns the client's variables, of which the later ones count. They switch daybook's hooks off.
func (c Client) Environ() (env []string) {
	if u, err := user.Current(); err == nil { // unless a later variable says otherwise
		env = []string{"USER=" + u.Username}
	}
	names := inherited
	if len(c.Login) == 0 { // a session that has no proxy needs none
		names = slices.Concat(names, host.NetworkVariables())
	}
	for _, name := range names {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return slices.Concat(env, c.Login, []string{"DAYBOOK_DISABLE=1"})
}

// Path returns the client's program, or "" if the login's PATH has none. Relative entries, which a
// repository could fill, do not count.
func (c Client) Path() string {
	var dirs string
	for _, variable := range c.Environ() {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			dirs = value
		}
	}
	for _, dir := range filepath.SplitList(dirs) {
		if path, err := exec.LookPath(filepath.Join(dir, c.Name)); err == nil && filepath.IsAbs(dir) {
			return path
		}
	}
	return ""
}

// A Call is one run of a client.
type Call struct {
	Path  string // of the program, if it is not the client's Path
	Args  []string
	Env   []string // laid over the client's
	Dir   string   // the root by default, where no project's files are
	Stdin string
}

// Run runs the client once, and returns the first model.MaxReply bytes of each output. Nothing that it starts
// outlives the call, or this process. If ctx ends it, the error is the cause of that.
func (c Client) Run(ctx context.Context, call Call) (stdout, stderr []byte, err error) {
	path := cmp.Or(call.Path, c.Path())
	if path == "" {
		return nil, nil, fmt.Errorf("%s is not on the PATH; install it, or set capture.drafter to extract", c.Name)
	}
	var out, complaints capped
	cmd := exec.CommandContext(ctx, path, call.Args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(call.Stdin), &out, &complaints
	cmd.Env, cmd.WaitDelay = append(c.Environ(), call.Env...), time.Second
	cmd.Dir = cmp.Or(call.Dir, filepath.VolumeName(path)+string(filepath.Separator))
	release, err := killWithParent(cmd)
	if err != nil {
		return nil, nil, fmt.Errorf("start %s: %w", c.Name, err)
	}
	defer release()
	err = cmd.Run()
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return out.data.Bytes(), complaints.data.Bytes(), err
}

// capped keeps the first model.MaxReply bytes.
type capped struct{ data bytes.Buffer }

func (c *capped) Write(p []byte) (int, error) {
	c.data.Write(p[:min(len(p), model.MaxReply-c.data.Len())])
	return len(p), nil
}
