package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
	"daybook/internal/host"
)

// Operations of capture.
const (
	Capture rpc.Op[CaptureRequest, Captured] = "capture"
	Why     rpc.Op[WhyRequest, Provenance]   = "why"
	// ProvideLogin hands over a login, for captures that wait for one like it.
	ProvideLogin rpc.Op[host.Login, None] = "lend"
)

// A CaptureRequest captures what is new in some transcripts, and retries what has failed.
type CaptureRequest struct {
	Caller      Caller       `json:"caller"`
	Transcripts []string     `json:"transcripts"`
	Past        bool         `json:"past,omitempty"`
	DryRun      bool         `json:"dry_run,omitempty"`
	Login       host.Login   `json:"login"`                  // with the first host
	OtherLogins []host.Login `json:"other_logins,omitempty"` // with the others; each names its own

	Commits []string   `json:"commits,omitempty"` // to draft from, newest first, but for those that have been
	Cause   events.Ref `json:"cause,omitzero"`    // the run of init that it belongs to
}

// LoginWith returns the caller's login with the host of an ID.
func (r CaptureRequest) LoginWith(id string) host.Login {
	for _, login := range append([]host.Login{r.Login}, r.OtherLogins...) {
		if len(login) > 0 && login.Host() == id {
			return login
		}
	}
	return nil
}

// Captured is the result of Capture.
type Captured struct {
	Captures []CapturedStretch `json:"captures"`
	Calls    int               `json:"calls"` // of a model, at most
	Results  []string          `json:"results"`
	Status   CaptureStatus     `json:"status"`
	DryRun   bool              `json:"dry_run,omitempty"`
	Refusal  string            `json:"refusal,omitempty"` // in a dry run, why a real one would not take the caller's login
}

// A CapturedStretch is the part of one transcript, or the commits, that one request drafts from.
type CapturedStretch struct {
	Seq        uint64            `json:"seq,omitempty"` // of the request
	Session    string            `json:"session"`
	Host       string            `json:"host,omitempty"` // the name of its program
	Transcript string            `json:"transcript"`
	Bytes      int64             `json:"bytes"`
	Categories []events.Category `json:"categories"`
	Drafter    string            `json:"drafter"`
	Calls      int               `json:"calls"`
	USD        float64           `json:"estimate_usd,omitempty"` // of those calls
	Drafts     []Preview         `json:"drafts,omitempty"`       // in a dry run, if drafting costs nothing
	Commits    []string          `json:"commits,omitempty"`
}

// A Preview is a memory that a capture would propose.
type Preview struct {
	Category events.Category `json:"category"`
	Title    string          `json:"title"`
}

// A WhyRequest asks where a memory came from.
type WhyRequest struct {
	ID string `json:"id"`
}

// Provenance is the story of each change to what a memory says, oldest first.
type Provenance struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Revisions []Source `json:"revisions"`
}

// A Source is what lies behind one revision.
type Source struct {
	Revision   int          `json:"revision"`
	Seq        uint64       `json:"seq"`
	Time       string       `json:"time"`
	Type       events.Type  `json:"type"`
	Author     events.Actor `json:"author"`
	Session    string       `json:"session,omitempty"`
	Transcript string       `json:"transcript,omitempty"`
	Drafter    string       `json:"drafter,omitempty"`
	Model      string       `json:"model,omitempty"`
	Branch     string       `json:"branch,omitempty"`
	Commit     string       `json:"commit,omitempty"`
	Evidence   []string     `json:"evidence"`

	// The author and the subject of Commit, if the revision was adopted from it.
	CommitAuthor string `json:"commit_author,omitempty"`
	Subject      string `json:"subject,omitempty"`
}
