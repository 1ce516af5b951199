// Command bench times daybook's real binaries as whole processes, in scratch projects.
//
// The cases of a table take turns, so that a change in the machine's load touches all of them alike.
// docs/performance.md explains each row.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"daybook/internal/hubtest"
)

type options struct {
	Bin      string   `default:"bin" type:"existingdir" help:"Where daybook and daybook-hook are."`
	Runs     int      `default:"200" help:"Runs of each quick case. Slow ones get a tenth."`
	Only     []string `default:"warm,cold,idle,replay,import,team" enum:"warm,cold,idle,replay,import,team,scale" help:"The tables to measure. Scale takes minutes and 5 GB of disk."`
	PeerHook string   `placeholder:"COMMAND" help:"A shell command to time beside the prompt hook. It gets the same input, in a copy of the project."`
	PeerSave string   `placeholder:"COMMAND" help:"A shell command to time beside save. It gets the record on standard input, and its id in $ID."`
}

func main() {
	hubtest.Main()
	var o options
	ctx := kong.Parse(&o, kong.Description("Time daybook's binaries."))
	ctx.FatalIfErrorf(run(o))
}

func run(o options) (err error) {
	dir, err := os.MkdirTemp("", "daybook-bench-")
	if err != nil {
		return err
	}
	b := &bench{options: o, stores: map[size]*store{}}
	defer func() { err = errors.Join(err, b.close(), os.RemoveAll(dir)) }()
	if b.dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", b.dir, "daybook/tools/bench/empty")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("build the empty program: %w", err)
	}

	// From here on this process and its children see only the scratch home.
	os.Clearenv()
	if err := errors.Join(os.Setenv("HOME", b.dir), os.Setenv("XDG_RUNTIME_DIR", b.dir), os.Setenv("PATH", b.Bin)); err != nil {
		return err
	}
	tables := []struct {
		name    string
		measure func() error
	}{{"warm", b.warm}, {"cold", b.cold}, {"idle", b.idle}, {"replay", b.replay}, {"import", b.imports}, {"team", b.team}, {"scale", b.scale}}
	for _, table := range tables {
		if !slices.Contains(o.Only, table.name) {
			continue
		}
		if err := table.measure(); err != nil {
			return fmt.Errorf("%s: %w", table.name, err)
		}
	}
	return nil
}
