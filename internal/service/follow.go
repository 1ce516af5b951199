package service

import (
	"log/slog"

	"daybook/internal/project"
)

// relocate moves a journal that is not where it belongs, as after "git init", and returns the project as it is
// then. The caller holds the journal's lock. A journal that cannot be moved is served where it is.
func relocate(p project.Project, log *slog.Logger) project.Project {
	if !p.Misplaced() {
		return p
	}
	if err := p.MoveJournal(); err != nil {
		log.Error("the journal could not be moved", "error", err)
	}
	return p.Current()
}

// stopIfProjectChanged leaves the work to the next service, which will find the project as it is now.
func (s *service) stopIfProjectChanged() {
	switch {
	case s.Project.Gone():
		s.stop(errGone)
	case s.Project.EnteredGit():
		s.stop(errAsked)
	}
}
