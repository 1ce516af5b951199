package recall

import (
	"path/filepath"

	"daybook/events"
	"daybook/internal/project"
	"daybook/projections/views"
)

// checkout returns the worktree that a session is in now, which need not be where it started.
func (r *Recaller) checkout(o occasion) project.Project {
	for _, dir := range []string{o.Cwd, o.Launch} {
		if p, ok := r.within(dir); ok {
			return p
		}
	}
	return r.project
}

// within returns the project as seen from dir, and whether dir is in one of its worktrees.
func (r *Recaller) within(dir string) (project.Project, bool) {
	if dir == r.project.Launch {
		return r.project, true
	}
	if !filepath.IsAbs(dir) {
		return project.Project{}, false
	}
	p, err := project.Find(dir)
	return p, err == nil && p.Root == r.project.Root
}

// viewPath returns a path to a memory's view that opens from the session's directory.
func (r *Recaller) viewPath(m *events.Memory, cwd string) string {
	path := views.PlaceOf(m.Record).Path()
	if m.Personal {
		return filepath.Join(project.PersonalDir(), path)
	}
	if filepath.Clean(cwd) != r.project.Root {
		return filepath.Join(r.project.Root, path)
	}
	return path
}
