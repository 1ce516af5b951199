package personal

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/pack"
	"daybook/internal/lib/plain"
)

// inboxDir, in the store's root, has a file for each proposal that the journal does not have yet, named by its id.
const inboxDir = "inbox"

// MostWaiting is how many proposals may wait for review, so that no project can flood the store.
const MostWaiting = 50

// ErrFull refuses a proposal past MostWaiting.
var ErrFull = fmt.Errorf(`%d proposals wait already; the user can settle them with "daybook --user review"`, MostWaiting)

// A Proposal is a draft that capture offers to the personal store.
type Proposal struct {
	ID      events.ID    `json:"id"`
	Session string       `json:"session"`
	Client  string       `json:"client,omitempty"` // the session's host, as in events.Actor
	Draft   events.Draft `json:"draft"`
}

// Doubt returns the reason why a proposal is held. project is the root of the one that it came from, or "".
func Doubt(proposer, project string) string {
	if project != "" {
		proposer += " in " + project
	}
	return proposer + " proposed it, and it would hold in all your projects"
}

// Propose leaves a draft, which has to be redacted, in the inbox of the store at root.
func Propose(root, client, session string, d events.Draft) error {
	if len(NewReader(root).Waiting()) >= MostWaiting {
		return ErrFull
	}
	p := Proposal{ID: events.ID(ulid.Make()), Session: session, Client: client, Draft: d}
	data, err := pack.Marshal(p)
	if err != nil {
		return err
	}
	return durable.WriteFile(filepath.Join(root, inboxDir, p.ID.String()), data, 0o600)
}

// TakeProposals passes each proposal in the inbox to take, and removes it once that has succeeded. So after a crash
// take may see one again. A file that holds no proposal is dropped.
func TakeProposals(root string, take func(Proposal) error) error {
	for _, id := range inboxIDs(root) {
		path := filepath.Join(root, inboxDir, id.String())
		if p := durable.ReadCache[Proposal](path); p.ID == id && p.Draft.Record != nil {
			if err := take(p); err != nil {
				return err
			}
		}
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}

func inboxIDs(root string) (ids []events.ID) {
	entries, _ := os.ReadDir(filepath.Join(root, inboxDir)) // There is none before the first proposal.
	for _, entry := range entries {
		if id, err := events.ParseID(entry.Name()); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// Reminder tells the person that n proposals wait.
func Reminder(n int) string {
	return plain.Count(n, "proposal for your personal memory waits", "proposals for your personal memory wait") + ` in "daybook --user review".`
}
