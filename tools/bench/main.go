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

	"daybook/internal/embedding/modelcache"
	"daybook/internal/testing/hubtest"
)

type options struct {
	Bin      string   `default:"bin" type:"existingdir" help:"Where daybook and daybook-hook are."`
	Runs     int      `default:"200" help:"Runs of each quick case. Slow ones get a tenth."`
	Only     []string `default:"warm,hosts,cold,idle,encoder,recall,replay,growth,import,git,team,personal" enum:"warm,hosts,cold,idle,encoder,recall,replay,growth,import,git,team,personal,scale" help:"The tables to measure. Scale takes minutes and 5 GB of disk."`
	PeerHook string   `placeholder:"COMMAND" help:"A shell command to time beside the prompt hook. It gets the same input, in a copy of the project."`
	PeerSave string   `placeholder:"COMMAND" help:"A shell command to time beside save. It gets the record on standard input, and its id in $ID."`

	Baseline string `type:"existingdir" placeholder:"DIR" help:"Where another build's binaries are, to time beside these in the recall and git tables."`
	Prompts  string `type:"existingfile" placeholder:"FILE" help:"The prompts of the recall table, as JSON lines with the key prompt."`

	Model       string `default:"${model}" type:"path" placeholder:"FILE" help:"The embedding model's file. The default is the one that you have pulled."`
	PeerEncoder string `placeholder:"COMMAND" help:"A shell command to time beside the encoder, such as one that runs onnx_peer.py."`
}

func main() {
	hubtest.Main()
	var o options
	ctx := kong.Parse(&o, kong.Description("Time daybook's binaries."), kong.Vars{"model": modelcache.User().Path()})
	ctx.FatalIfErrorf(run(o))
}

var tables = []struct {
	name    string
	measure func(*bench) error
}{
	{"warm", (*bench).warm},
	{"hosts", (*bench).eachHost},
	{"cold", (*bench).cold},
	{"idle", (*bench).idle},
	{"encoder", (*bench).encoders},
	{"recall", (*bench).recall},
	{"replay", (*bench).replay},
	{"growth", (*bench).growth},
	{"import", (*bench).imports},
	{"git", (*bench).commits},
	{"team", (*bench).team},
	{"personal", (*bench).personal},
	{"scale", (*bench).scale},
}

func run(o options) (err error) {
	dir, err := os.MkdirTemp("", "daybook-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	empty := filepath.Join(root, "empty")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", empty, "daybook/tools/bench/empty")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("build the empty program: %w", err)
	}

	git, _ := exec.LookPath("git") // Only one table needs it, and fails without.
	for _, table := range tables {
		if !slices.Contains(o.Only, table.name) {
			continue
		}
		b := &bench{options: o, dir: filepath.Join(root, table.name), emptyProgram: empty, git: git}
		if err = b.enter(); err == nil {
			err = table.measure(b)
		}
		if err := errors.Join(err, b.close()); err != nil {
			return fmt.Errorf("%s: %w", table.name, err)
		}
	}
	return nil
}
