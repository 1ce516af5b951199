package ops

import (
	"fmt"
	"slices"
)

const orphaned = "an earlier clone of this project left its history in a backup"

// journalWarnings returns the lasting conditions of the journal that the user has to act on.
func (s *Server) journalWarnings() (warnings []string) {
	if err := s.journal.ReadOnly(); err != nil {
		warnings = append(warnings, err.Error())
	}
	for _, path := range s.journal.Orphans() {
		warnings = append(warnings, fmt.Sprintf(`%s; "daybook recover %s" brings it back, and deleting that file discards it`, orphaned, path))
	}
	return warnings
}

// announceWarnings tells the user of the journal's conditions as it opens. One that was put right
// before a session heard of it is withdrawn.
func (s *Server) announceWarnings() {
	warnings := s.journalWarnings()
	s.notices.RaiseOnly("journal", warnings)
	s.troubled = len(warnings) > 0
}

// warnings returns what every command is warned of. Only a journal that opened with a condition is
// looked at again.
func (s *Server) warnings() []string {
	if !s.troubled {
		return s.config.Load().Warnings
	}
	return slices.Concat(s.config.Load().Warnings, s.journalWarnings())
}
