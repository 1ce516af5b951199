package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"daybook/internal/lib/durable"
	"daybook/internal/lib/jsondoc"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
)

// ProjectFile is the name of the project's file, in its memory folder.
const ProjectFile = "memory-config.json"

const maxFileSize = 1 << 20

// A Scope is where a value comes from.
type Scope string

// Each scope overrides the one before.
const (
	ScopeDefault Scope = "default"
	ScopeUser    Scope = "user"
	ScopeProject Scope = "project"
)

// Files is the two configuration files of a project. It is safe for concurrent use.
type Files struct {
	user, root string

	mu     sync.Mutex
	seen   [2]string // what each file held, or why it could not be read
	loaded *Config
}

// For returns the files that configure the project at root.
func For(root string) *Files { return &Files{user: project.UserConfig(), root: root} }

// Path returns the file of the user's or the project's scope.
func (f *Files) Path(scope Scope) string {
	if scope == ScopeUser {
		return f.user
	}
	return filepath.Join(f.root, project.MemoryDir, ProjectFile)
}

// Load returns the settings as the files have them now. It parses only when one has changed.
func (f *Files) Load() *Config {
	user, userErr := f.read(ScopeUser)
	own, ownErr := f.read(ScopeProject)
	seen := [2]string{fmt.Sprint(string(user), userErr), fmt.Sprint(string(own), ownErr)}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.loaded == nil || seen != f.seen {
		c := Default()
		c.overlay(ScopeUser, f.Path(ScopeUser), user, userErr)
		c.overlay(ScopeProject, ProjectFile, own, ownErr)
		f.loaded, f.seen = c, seen
	}
	return f.loaded
}

// read returns nothing for a missing file. The user's may be a symlink, as dotfiles often are.
func (f *Files) read(scope Scope) (data []byte, err error) {
	if scope == ScopeUser {
		data, err = os.ReadFile(f.user)
	} else if dir, dirErr := f.projectDir(false); dirErr != nil {
		err = dirErr
	} else {
		defer dir.Close()
		data, err = durable.ReadFile(dir, ProjectFile, maxFileSize)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func (f *Files) projectDir(create bool) (*os.Root, error) {
	return durable.OpenDir(f.root, create, strings.Split(project.MemoryDir, "/")...)
}

func parse(data []byte, readErr error) ([]jsondoc.Member, error) {
	if readErr != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, readErr
	}
	return jsondoc.Parse(data)
}

func (c *Config) overlay(scope Scope, file string, data []byte, readErr error) {
	keys := c.keys()
	members, err := parse(data, readErr)
	if err == nil {
		members, err = flatten(keys, "", members)
	}
	if err != nil {
		c.Unreadable = true
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s is skipped: %v", file, err))
		return
	}
	for _, m := range members {
		k, err := find(keys, m.Key)
		if err != nil {
			c.Remarks = append(c.Remarks, plain.Clip(fmt.Sprintf("%s: %v", file, err), 200))
			continue
		}
		if jsondoc.IsNull(m.Value) {
			continue
		}
		before := k.get()
		switch err := k.set(m.Value, scope, c.sources[k.name] == ScopeUser); {
		case errors.Is(err, ErrNotAllowed), errors.Is(err, errProjectOnly):
			c.Remarks = append(c.Remarks, fmt.Sprintf("%s: %s is ignored: %v", file, k.name, err))
		case err != nil:
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: %s %v, not %s; using %s",
				file, k.name, err, plain.Clip(plain.Line(string(m.Value)), 18), before))
		default:
			c.sources[k.name] = scope
			if k.ignored == "" {
				continue
			}
			c.ignored[k.name] = k.get()
			if !bytes.Equal(k.get(), before) {
				c.Remarks = append(c.Remarks, fmt.Sprintf("%s: %s is ignored: %s", file, k.name, k.ignored))
			}
		}
	}
}

// flatten turns nested objects into dotted keys, down to the keys that are known.
func flatten(keys []key, prefix string, members []jsondoc.Member) ([]jsondoc.Member, error) {
	var flat []jsondoc.Member
	for _, m := range members {
		m.Key = prefix + m.Key
		if !slices.ContainsFunc(keys, func(k key) bool { return strings.HasPrefix(k.name, m.Key+".") }) {
			flat = append(flat, m)
			continue
		}
		if jsondoc.IsNull(m.Value) {
			continue
		}
		inner, err := jsondoc.Members(m.Value)
		if err != nil {
			return nil, fmt.Errorf("%s %w", m.Key, err)
		}
		if inner, err = flatten(keys, m.Key+".", inner); err != nil {
			return nil, err
		}
		flat = append(flat, inner...)
	}
	return flat, nil
}
