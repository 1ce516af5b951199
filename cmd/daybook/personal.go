package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"daybook/internal/api/client"
	"daybook/internal/project"
	"daybook/internal/recall/personal"
)

// personalCommands work on the personal store as they do on a project, so none of them has to know which it has.
var personalCommands = []string{
	"save", "update", "edit", "retire", "restore", "archive", "unarchive", "supersede", "confirm", "keep-both",
	"show", "list", "search", "why", "review", "import", "export", "ui",
	"audit", "diff", "undo", "replay", "verify", "backup", "recover", "erase", "enforce", "gc", "status", "wait",
}

// copyingCommands could put the whole store into a repository.
var copyingCommands = []string{"export", "backup", "replay"}

// serviceCommands are how the personal store is served. They reach it by its folder.
var serviceCommands = []string{"serve", "stop", client.AnswerCommand}

// onPersonal is set once, if this process works on the personal store.
var onPersonal bool

// chooseStore points the app at the personal store if --user or the folder says so. release ends its service.
func (a *app) chooseStore(command string, user bool) (release func(), err error) {
	here, err := a.project()
	inStore := err == nil && here.IsPersonal()
	switch {
	case inStore && slices.Contains(serviceCommands, command), !inStore && (!user || command == "config"):
		return func() {}, nil
	case inStore && !slices.Contains(personalCommands, command):
		return nil, fmt.Errorf("%s is for a project, and %s is your personal store", command, here.Root)
	case command == "move":
		return nil, errors.New("move takes --to user or --to project, in place of --user")
	case !slices.Contains(personalCommands, command):
		return nil, fmt.Errorf("%s is for a project, so it does not take --user", command)
	}
	if slices.Contains(copyingCommands, command) {
		if err := a.onlyPerson("run " + command + " on personal memory"); err != nil {
			return nil, err
		}
	}
	onPersonal = true
	return a.enterPersonal()
}

// enterPersonal makes the app's calls go to the personal store, whose service stays until release is called.
func (a *app) enterPersonal() (release func(), err error) {
	store, err := project.Personal()
	if err != nil {
		return nil, err
	}
	if from, err := a.project(); err == nil && !from.IsPersonal() {
		a.from = from.Root
	}
	a.project = func() (project.Project, error) { return store, nil }
	return client.Keep(store), nil
}

// advice returns one of daybook's own messages, so that the commands which it suggests act on the store in use.
func advice(text string) string {
	if !onPersonal {
		return text
	}
	suggestion := regexp.MustCompile(`(^|["\s])daybook (` + strings.Join(personalCommands, "|") + `)\b`)
	return suggestion.ReplaceAllString(text, "${1}daybook --user $2")
}

// remindOfPersonal says, in a project, that proposals wait in the personal store.
func remindOfPersonal() {
	if waiting := personal.NewReader(project.PersonalDir()).Waiting(); len(waiting) > 0 && !onPersonal {
		hint(personal.Reminder(len(waiting)))
	}
}

// purgeData deletes the data directory, but for the personal store: its memories have no files anywhere else.
func purgeData() error {
	if _, err := os.Lstat(project.PersonalDir()); errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(project.DataDir())
	}
	entries, err := os.ReadDir(project.DataDir())
	for _, entry := range entries {
		if path := filepath.Join(project.DataDir(), entry.Name()); path != project.PersonalDir() {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
