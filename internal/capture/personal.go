package capture

import (
	"regexp"
	"slices"
	"sync"

	"daybook/events"
	"daybook/internal/capture/pipeline"
	"daybook/internal/project"
	"daybook/internal/recall/personal"
)

// outcomePersonal counts the drafts that went to the personal store.
const outcomePersonal = "personal"

// everywhere matches the words with which a person says that a preference is not about one project. It is built on
// first use, since every command pays for what a package does as it loads.
var everywhere = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(in|for|across) ((all|any|each) (of )?my (projects|repos|repositories)|(every|any) (project|repo|repository)( of mine| I\b| ?[,.:]|$))`)
})

// isPersonal reports whether a draft is a new preference that the drafter took to hold in all the person's projects,
// or of which they said so.
func (j *job) isPersonal(d *events.Draft) bool {
	if d.Record == nil || d.Record.Category != events.CategoryPreference || !d.Target.IsZero() || !d.Proposal.Supersedes.IsZero() {
		return false
	}
	return d.Proposal.Personal || slices.ContainsFunc(d.Proposal.Evidence, everywhere().MatchString)
}

// handOverPersonal moves the personal drafts from the result to the personal store's inbox, so that the project's
// journal never has their text. One that the inbox does not take waits in the project's review instead.
func (j *job) handOverPersonal() {
	var kept []events.Draft
	for _, d := range j.result.Drafts {
		if j.isPersonal(&d) {
			err := j.proposePersonal(d)
			if err == nil {
				j.result.Outcomes[outcomePersonal]++
				continue
			}
			d.Proposal.Doubt = "it seems to be personal, but could not be proposed as that: " + err.Error()
		}
		kept = append(kept, d)
	}
	j.result.Drafts = kept
}

func (j *job) proposePersonal(d events.Draft) error {
	store, err := project.Personal()
	if err != nil {
		return err
	}
	d.Record = d.Record.Clone()
	d.Record.RelatedFiles = nil // They are this project's.
	d.Proposal.Doubt = personal.Doubt(pipeline.Name, j.Project.Root)
	return personal.Propose(store.Root, j.stretch.Client, j.session, d)
}
