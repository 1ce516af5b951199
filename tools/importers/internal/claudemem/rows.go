package claudemem

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/events"
	"daybook/tools/importers/internal/source"
)

var errEmpty = errors.New("it has no text")

func (r row) project() string { return cmp.Or(r["merged_into_project"], r["project"]) }

// list reads a column that holds a JSON array. Any other text is one entry.
func (r row) list(column string) []string {
	var entries []string
	if json.Unmarshal([]byte(r[column]), &entries) != nil {
		entries = []string{r[column]}
	}
	return present(entries...)
}

// present returns the texts that say something, each once.
func present(texts ...string) []string {
	kept, seen := []string{}, map[string]bool{"": true}
	for _, text := range texts {
		if text = strings.TrimSpace(text); !seen[text] {
			kept, seen[text] = append(kept, text), true
		}
	}
	return kept
}

func (r row) created() string {
	const firstMilli = 1e11 // as seconds, it is the year 5138
	switch epoch, _ := strconv.ParseInt(r["created_at_epoch"], 10, 64); {
	case epoch >= firstMilli:
		return time.UnixMilli(epoch).UTC().Format(time.RFC3339)
	case epoch > 0:
		return time.Unix(epoch, 0).UTC().Format(time.RFC3339)
	}
	return r["created_at"]
}

// observation chooses the category by the row's type. Nothing that it makes is binding enough to be
// given to every session, since no person has looked at it.
func observation(r row, o Options) source.Item {
	name, kind := "observation "+r["id"], strings.ToLower(r["type"])
	facts, story := r.list("facts"), cmp.Or(r["narrative"], r["text"])
	title := cmp.Or(r["title"], r["subtitle"], story, strings.Join(facts, " "))
	gist := cmp.Or(story, r["subtitle"], title)
	switch {
	case kind == "sensitive" && !o.Sensitive:
		return source.Skip(name, errors.New("it is marked sensitive; --sensitive includes it"))
	case title == "":
		return source.Skip(name, errEmpty)
	}

	var category events.Category
	var content events.Content
	switch kind {
	case "decision", "feature", "refactor", "change":
		category, content = events.CategoryDecision, &events.Decision{
			Status: "accepted", Context: cmp.Or(r["subtitle"], events.Unstated), Decision: gist, Rationale: source.Stated(facts),
		}
	case "bugfix":
		category, content = events.CategoryRunbook, &events.Runbook{
			Trigger: cmp.Or(r["subtitle"], title), Steps: present(append([]string{gist}, facts...)...), Verification: events.Unstated,
		}
	case "security_alert":
		category, content = events.CategoryTechDebt, &events.TechDebt{
			Status: "open", Priority: "high", Description: strings.Join(present(r["subtitle"], gist), "\n\n"),
			ReasonDeferred: events.Unstated, Impact: facts,
		}
	default:
		category, content = events.CategoryConstraint, &events.Constraint{
			Kind: "technical", Severity: "low", Active: true, Rule: strings.Join(present(r["subtitle"], gist), "\n\n"), Impact: source.Stated(facts),
		}
	}
	item := source.New(name, "claude-mem observation "+r["id"]+"@"+cmp.Or(r.created(), r["memory_session_id"]), category, title, content)
	item.Record.Tags = present(append([]string{"claude-mem", kind}, r.list("concepts")...)...)
	item.Record.RelatedFiles = r.files("files_modified", o.Checkouts)
	if len(item.Record.RelatedFiles) == 0 {
		item.Record.RelatedFiles = r.files("files_read", o.Checkouts)
	}
	item.Date(r.created())
	return item
}

// bySession groups summaries, of which claude-mem writes one for each prompt.
func bySession(rows []row) (groups [][]row) {
	places := map[string]int{}
	for _, r := range rows {
		id := r["memory_session_id"]
		if i, ok := places[id]; ok && id != "" {
			groups[i] = append(groups[i], r)
		} else {
			places[id], groups = len(groups), append(groups, []row{r})
		}
	}
	return groups
}

// session makes one summary of a session's rows. hostID is Claude Code's id of the session, if known.
func session(rows []row, hostID string, checkouts []string) source.Item {
	var requests, completed, findings, files []string
	for _, r := range rows {
		requests, completed = append(requests, r["request"]), append(completed, r["completed"])
		findings = append(findings, r["learned"], r["investigated"], r["notes"])
		files = append(files, r.files("files_edited", checkouts)...)
	}
	first, last := rows[0], rows[len(rows)-1]
	s := &events.SessionSummary{
		Goal: cmp.Or(strings.Join(present(requests...), "\n"), events.Unstated), Outcome: "partial",
		Completed: present(completed...), NextActions: present(last["next_steps"]), KeyChanges: present(findings...),
	}
	name := "summary " + first["id"]
	title := cmp.Or(slices.Concat(requests, s.Completed, s.KeyChanges, s.NextActions)...)
	if title == "" {
		return source.Skip(name, errEmpty)
	}
	item := source.New(name, "claude-mem session "+cmp.Or(first["memory_session_id"], first["id"]+"@"+first.created()), events.CategorySessionSummary, title, s)
	item.Record.Tags, item.Record.RelatedFiles, item.Notes.Session = []string{"claude-mem"}, present(files...), hostID
	item.Date(first.created())
	return item
}
