package contract

import (
	"context"
	"fmt"
	"io"

	"daybook/internal/host"
	"daybook/internal/host/setup"
	"daybook/internal/model"
	"daybook/internal/project"
	"daybook/internal/transcript"
)

// Unknown is the Adapter of a host that this build lacks, as a later one may have named it in the journal or the
// spool. It reads no conversation and reaches no model.
type Unknown struct{ ID string }

func (u Unknown) err() error {
	return fmt.Errorf("this daybook has no adapter for %q; upgrade it", u.ID)
}

// Profile has only the name.
func (u Unknown) Profile() host.Profile {
	return host.Profile{ID: u.ID, Program: u.ID, Name: u.ID, Agent: u.ID}
}

// Decode fails.
func (u Unknown) Decode(io.Reader, string) (host.Event, []byte, error) {
	return host.Event{}, nil, u.err()
}

// Environment adds nothing.
func (Unknown) Environment(*host.Event) {}

// Fingerprint is that of a stored login.
func (Unknown) Fingerprint(host.Login) (uint32, bool) { return 0, false }

// Encode fails.
func (u Unknown) Encode(io.Writer, []byte, *host.Event, host.Reply) error { return u.err() }

// Idle holds for every line.
func (Unknown) Idle([]byte) bool { return true }

// Parse understands no line.
func (Unknown) Parse([]byte, transcript.Surroundings) ([]transcript.Entry, bool) { return nil, false }

// Said keeps nothing.
func (Unknown) Said(string) string { return "" }

// Locate returns path.
func (Unknown) Locate(path string) string { return path }

// List finds none.
func (Unknown) List(context.Context, project.Project) []string { return nil }

// Recognise knows no file.
func (Unknown) Recognise(string) (string, bool) { return "", false }

// ReadSubagent finds nothing.
func (Unknown) ReadSubagent(*host.Event) host.SubagentWork { return host.SubagentWork{} }

// LoginAt finds none.
func (Unknown) LoginAt(string) host.Login { return nil }

// Check returns login.
func (Unknown) Check(login host.Login) host.Login { return login }

// Distinct holds for no login.
func (Unknown) Distinct(host.Login) bool { return false }

// CanAsk holds for no login.
func (Unknown) CanAsk(host.Login) bool { return false }

// Ask fails.
func (u Unknown) Ask(context.Context, host.Login, model.Question) (model.Answer, error) {
	return model.Answer{}, u.err()
}

// CheckClient fails.
func (u Unknown) CheckClient(context.Context) error { return u.err() }

// Install fails.
func (u Unknown) Install(context.Context, setup.Build) (setup.Report, error) {
	return setup.Report{}, u.err()
}

// Uninstall fails.
func (u Unknown) Uninstall(context.Context) (setup.Report, error) { return setup.Report{}, u.err() }

// Installed does not hold.
func (Unknown) Installed() bool { return false }

// Inspect fails.
func (u Unknown) Inspect(context.Context, setup.Build) ([]setup.Advice, error) { return nil, u.err() }

// Refresh does nothing.
func (Unknown) Refresh(string, setup.Build) error { return nil }
