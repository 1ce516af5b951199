package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"daybook/internal/testing/sandbox"
)

// TestScript plays each story in testdata/script with the real binaries, in a sandbox of its own.
// A story starts in $PROJECT, a fresh git repository that holds the story's files; $WORK holds a
// second copy of them, and $SANDBOX is the folder around the project and $HOME.
//
// Besides testscript's own commands there are:
//
//	daybook ARG...               run daybook
//	hook EVENT [FIELD=VALUE]...  send an event to daybook-hook; a value in braces, true or false is JSON
//	clock +AGE | TIME            move the clock by 25h or 31d, or to an RFC 3339 time; it starts at sandbox.Epoch
//	sample                       copy a store of 19 records that claude-memory wrote into the project
//	replace FILE OLD NEW         edit a file, as a person would
func TestScript(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join("testdata", "script"),
		Setup: beginStory,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"daybook": scriptDaybook,
			"hook":    step(scriptHook),
			"clock":   step(scriptClock),
			"sample":  step(func(ts *testscript.TestScript, _ []string) { storyOf(ts).AddSampleStore() }),
			"replace": step(scriptReplace),
		},
	})
}

type story struct {
	*sandbox.Sandbox
	now time.Time
}

type storyKey struct{}

func storyOf(ts *testscript.TestScript) *story { return ts.Value(storyKey{}).(*story) }

func beginStory(env *testscript.Env) error {
	s := sandbox.New(env.T().(testing.TB))
	env.Values[storyKey{}] = &story{s, sandbox.Epoch}
	env.Cd = s.Project
	env.Vars = append([]string{"WORK=" + env.WorkDir, "SANDBOX=" + s.Dir, "PROJECT=" + s.Project, "$=$", sandbox.HookSlack}, s.Env...)
	return os.CopyFS(s.Project, os.DirFS(env.WorkDir))
}

// step makes a command that cannot be negated.
func step(do func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		do(ts, args)
	}
}

func scriptDaybook(ts *testscript.TestScript, negated bool, args []string) {
	if err := ts.Exec("daybook", args...); !negated {
		ts.Check(err)
	} else if err == nil {
		ts.Fatalf("unexpected success")
	}
}

func scriptHook(ts *testscript.TestScript, args []string) {
	if len(args) == 0 {
		ts.Fatalf("usage: hook EVENT [FIELD=VALUE]...")
	}
	fields := map[string]json.RawMessage{}
	for _, arg := range append([]string{"hook_event_name=" + args[0], "session_id=story", "cwd=" + ts.MkAbs(".")}, args[1:]...) {
		name, value, _ := strings.Cut(arg, "=")
		fields[name] = json.RawMessage(value)
		if !strings.HasPrefix(value, "{") && value != "true" && value != "false" {
			fields[name], _ = json.Marshal(value) // a string always encodes
		}
	}
	payload, err := json.Marshal(fields)
	ts.Check(err)
	path := filepath.Join(ts.Getenv("WORK"), "hook-input.json")
	ts.Check(os.WriteFile(path, payload, 0o600))
	ts.Check(ts.Exec("sh", "-c", `exec daybook-hook < "$0"`, path))
}

func scriptClock(ts *testscript.TestScript, args []string) {
	if len(args) != 1 {
		ts.Fatalf("usage: clock +AGE | TIME")
	}
	s := storyOf(ts)
	if days, err := strconv.Atoi(strings.TrimSuffix(args[0], "d")); err == nil {
		s.now = s.now.AddDate(0, 0, days)
	} else if age, err := time.ParseDuration(args[0]); err == nil {
		s.now = s.now.Add(age)
	} else {
		s.now, err = time.Parse(time.RFC3339, args[0])
		ts.Check(err)
	}
	s.SetClock(s.now)
}

func scriptReplace(ts *testscript.TestScript, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	storyOf(ts).Write(ts.MkAbs(args[0]), strings.ReplaceAll(text, args[1], args[2]))
}
