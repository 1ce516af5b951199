package events

import "daybook/internal/lib/plain"

// Rewrite passes each piece of the record's free text through change. It writes only where the text
// differs, so a pass that changes nothing may run on a shared record.
func (r *Record) Rewrite(change func(string) string) {
	id, title := r.ID, r.Title
	visitTexts(r.fields(false), rewriter(change))
	if r.Title != title && checkTitle(title) == nil {
		r.Title = plain.Clip(r.Title, maxTitle)
	}
	if r.ID != id && IsSlug(id) {
		r.ID = slugify(r.ID)
	}
}

// Rewrite passes each piece of the event's free text through change. If that changes the record, the
// event gets a record of its own and loses the file that spelled the old one.
func (e *Event) Rewrite(change func(string) string) {
	b, visit := &e.Body, rewriter(change)
	if b.Record != nil {
		differs := false
		b.Record.Rewrite(func(s string) string {
			differs = differs || change(s) != s
			return s
		})
		if differs {
			b.Record, b.File = b.Record.Clone(), nil
			b.Record.Rewrite(change)
		}
	}
	for _, a := range []*Actor{&e.Actor, &b.Origin.Author} {
		visit(&a.Name)
		visit(&a.Session)
		visit(&a.Host)
		visit(&a.Client)
	}
	for _, s := range []*string{&b.Reason, &b.Path, &b.Notes.Session, &b.Notes.Source, &b.Origin.Branch, &b.Origin.Commit, &b.Origin.Folder} {
		visit(s)
	}
	visit(&b.Origin.CommitAuthor)
	visit(&b.Origin.Subject)
	list(&b.Notes.Cues).texts(visit)
	if b.Proposal != nil {
		list(&b.Proposal.Evidence).texts(visit)
		visit(&b.Proposal.Doubt)
	}
	b.Capture.rewrite(change)
	if b.Run != nil {
		b.Run.texts(visit)
	}
	if b.Setting != nil {
		visit(&b.Setting.Value)
	}
}

func rewriter(change func(string) string) func(*string) {
	return func(p *string) {
		if s := change(*p); s != *p {
			*p = s
		}
	}
}
