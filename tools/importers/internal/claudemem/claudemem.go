// Package claudemem reads the observations and session summaries in claude-mem's SQLite database.
// SQLite only ever sees a private copy, so nothing in or beside the database is created or changed.
package claudemem

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"daybook/internal/lib/plain"
	"daybook/tools/importers/internal/source"
)

const (
	// File is the database's name in claude-mem's data directory.
	File = "claude-mem.db"
	// Magic is how any SQLite database begins.
	Magic = "SQLite format 3\x00"

	observations, summaries, sessions = "observations", "session_summaries", "sdk_sessions"
)

// ErrOtherProject is why the rows of a project that was not chosen are skipped.
var ErrOtherProject = errors.New("another project; --from chooses it")

// Options choose rows. One database holds all of a user's projects, by the names of their folders.
type Options struct {
	Here      string   // this project's name
	From      []string // the projects to read; if none, the database's only one, or else Here
	Sensitive bool
	Checkouts []string // the top folders of this project's worktrees
}

// Read returns the chosen projects' observations and sessions, and a skipped item for each other project.
func Read(ctx context.Context, path string, o Options) ([]source.Item, error) {
	dir, err := os.MkdirTemp("", "daybook-import-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is a folder of our own
	if path, err = copyDatabase(ctx, path, dir); err != nil {
		return nil, err
	}
	conn, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE) // to recover from the copied logs
	if err != nil {
		return nil, err
	}
	defer conn.Close() //nolint:errcheck // the copy is thrown away
	conn.SetInterrupt(ctx)
	items, err := (&database{conn: conn}).read(o)
	return items, errors.Join(ctx.Err(), err)
}

type database struct {
	conn        *sqlite3.Conn
	tables      []string
	rows, bytes int // kept so far
}

// A row maps columns to text. Columns came with migrations, so a missing one reads as empty, like NULL.
type row map[string]string

func (db *database) read(o Options) ([]source.Item, error) {
	err := db.query(`SELECT name FROM sqlite_schema WHERE type = 'table'`, func(r row) error {
		db.tables = append(db.tables, r["name"])
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("the database cannot be read: %w", err)
	}
	if !slices.Contains(db.tables, observations) && !slices.Contains(db.tables, summaries) {
		return nil, errors.New("it is an SQLite database, but not claude-mem's: it has no table of observations")
	}
	projects := map[string]int{}
	count := func(r row) error { projects[r.project()]++; return nil }
	hostIDs := map[string]string{}
	note := func(r row) error { hostIDs[r["memory_session_id"]] = r["content_session_id"]; return nil }
	if err := errors.Join(db.each(observations, count), db.each(summaries, count), db.each(sessions, note)); err != nil {
		return nil, err
	}
	chosen, err := choose(slices.Sorted(maps.Keys(projects)), o)
	if err != nil {
		return nil, err
	}

	var items []source.Item
	observed, err := db.of(observations, chosen)
	if err != nil {
		return nil, err
	}
	for _, r := range observed {
		items = append(items, observation(r, o))
	}
	summed, err := db.of(summaries, chosen)
	if err != nil {
		return nil, err
	}
	for _, rows := range bySession(summed) {
		items = append(items, session(rows, hostIDs[rows[0]["memory_session_id"]], o.Checkouts))
	}
	for _, name := range slices.Sorted(maps.Keys(projects)) {
		if !slices.Contains(chosen, name) {
			items = append(items, source.Skip("project "+name,
				fmt.Errorf("%s of %w", plain.Count(projects[name], "row", "rows"), ErrOtherProject)))
		}
	}
	return items, nil
}

// repositoryOf returns the project that a name belongs to. A linked worktree's is like "shop/feature".
func repositoryOf(project string) string {
	repository, _, _ := strings.Cut(project, "/")
	return repository
}

func choose(projects []string, o Options) (chosen []string, err error) {
	several := slices.ContainsFunc(projects, func(project string) bool { return repositoryOf(project) != repositoryOf(projects[0]) })
	if len(o.From) == 0 && !several {
		return projects, nil
	} else if len(o.From) == 0 {
		o.From = []string{o.Here}
	}
	for _, name := range o.From {
		before := len(chosen)
		for _, project := range projects {
			if strings.EqualFold(project, name) || strings.EqualFold(repositoryOf(project), name) {
				chosen = append(chosen, project)
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("it has no project %q; choose with --from among: %s", name, plain.Clip(strings.Join(projects, ", "), 2000))
		}
	}
	return chosen, nil
}

// of returns a table's rows that belong to the projects.
func (db *database) of(table string, projects []string) (rows []row, err error) {
	err = db.each(table, func(r row) error {
		if !slices.Contains(projects, r.project()) {
			return nil
		}
		for _, text := range r {
			db.bytes += len(text)
		}
		rows, db.rows = append(rows, r), db.rows+1
		switch {
		case db.rows > source.MaxItems:
			return source.ErrTooMany
		case db.bytes > source.MaxBytes:
			return source.ErrTooLarge
		}
		return nil
	})
	return rows, err
}

// each visits a table's rows, oldest first. An early database may lack the table.
func (db *database) each(table string, visit func(row) error) error {
	if !slices.Contains(db.tables, table) {
		return nil
	}
	if err := db.query("SELECT rowid AS id, * FROM "+table+" ORDER BY rowid", visit); err != nil {
		return fmt.Errorf("%s: %w", table, err)
	}
	return nil
}

func (db *database) query(sql string, visit func(row) error) error {
	stmt, _, err := db.conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer stmt.Close() //nolint:errcheck // it repeats stmt.Err
	columns := make([]string, stmt.ColumnCount())
	for i := range columns {
		columns[i] = strings.ToLower(stmt.ColumnName(i))
	}
	for stmt.Step() {
		r := make(row, len(columns))
		for i, column := range columns {
			r[column] = strings.TrimSpace(strings.ToValidUTF8(stmt.ColumnText(i), "\uFFFD"))
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	return stmt.Err()
}
