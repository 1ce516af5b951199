// Command daybook is project memory for coding agents, kept as a journal.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"daybook/internal/lib/plain"
	"daybook/internal/lib/version"
)

type cli struct {
	Dir     string           `name:"project" short:"C" placeholder:"DIR" help:"Act on the project around DIR."`
	JSON    bool             `help:"Print the result as JSON."`
	User    bool             `help:"Act on your personal memory or, with config, on your own settings. Both hold in every project."`
	Version kong.VersionFlag `help:"Print the version."`

	Init   initCmd   `cmd:"" group:"Start here" help:"Fill the memory from what this project already has."`
	Save   saveCmd   `cmd:"" group:"Start here" help:"Save a memory from one sentence, or from a JSON record."`
	Search searchCmd `cmd:"" group:"Start here" help:"Find memories by what they say."`
	List   listCmd   `cmd:"" group:"Start here" help:"List memories."`
	Show   showCmd   `cmd:"" group:"Start here" help:"Print one memory."`
	Update updateCmd `cmd:"" group:"Start here" help:"Change some fields of a memory."`
	Retire retireCmd `cmd:"" group:"Start here" help:"Stop recalling a memory that no longer holds."`
	Review reviewCmd `cmd:"" group:"Start here" help:"Look over what needs your judgement, such as held drafts and conflicts."`
	UI     uiCmd     `cmd:"" group:"Start here" help:"Browse the memories, the journal and the agents in a web page."`
	Status statusCmd `cmd:"" group:"Start here" help:"Show how this project's memory is doing."`

	Edit      editCmd      `cmd:"" group:"Memories" help:"Change a memory in your editor."`
	Supersede supersedeCmd `cmd:"" group:"Memories" help:"Retire a memory in favour of the one that replaces it."`
	Confirm   confirmCmd   `cmd:"" group:"Memories" help:"Say that a memory still holds, which clears its stale mark."`
	KeepBoth  keepBothCmd  `cmd:"" group:"Memories" help:"Take a pair of memories out of review, until either changes."`
	Restore   restoreCmd   `cmd:"" group:"Memories" help:"Bring back a retired memory."`
	Archive   archiveCmd   `cmd:"" group:"Memories" help:"Stop recalling a memory, but keep its file for good."`
	Unarchive unarchiveCmd `cmd:"" group:"Memories" help:"Bring back an archived memory."`
	Move      moveCmd      `cmd:"" group:"Memories" help:"Move a memory between this project and your personal memory."`
	Recalled  recalledCmd  `cmd:"" group:"Memories" help:"Show which memories each recent prompt received."`
	Capture   captureCmd   `cmd:"" group:"Memories" help:"Draw memories from a conversation now."`
	Why       whyCmd       `cmd:"" group:"Memories" help:"Show the session, quotes and commit behind a memory."`

	Share     shareCmd     `cmd:"" group:"Sharing" help:"Share memories with your team, by committing them to git."`
	Check     checkCmd     `cmd:"" group:"Sharing" help:"Validate the committed memories, as in CI."`
	MergeFile mergeFileCmd `cmd:"" hidden:"" help:"Merge two changes of a memory's file, for git."`
	Sync      syncCmd      `cmd:"" group:"Sharing" help:"Share memories with your team, through its NATS server."`
	Import    importCmd    `cmd:"" group:"Sharing" help:"Take in memories from another project, another tool or decision records."`
	Export    exportCmd    `cmd:"" group:"Sharing" help:"Print the memories as JSON Lines or Markdown."`

	Audit   auditCmd   `cmd:"" group:"Journal" help:"Show who did what, when and why."`
	Diff    diffCmd    `cmd:"" group:"Journal" help:"Compare two revisions of a memory, or the store at two points."`
	Undo    undoCmd    `cmd:"" group:"Journal" help:"Take back one change, or all that a session changed."`
	Replay  replayCmd  `cmd:"" group:"Journal" help:"Rebuild the index and the files from the journal."`
	Verify  verifyCmd  `cmd:"" group:"Journal" help:"Check the journal, its backup and the files."`
	Backup  backupCmd  `cmd:"" group:"Journal" help:"Write the journal to a file."`
	Recover recoverCmd `cmd:"" group:"Journal" help:"Bring the journal back from a backup."`
	Erase   eraseCmd   `cmd:"" group:"Journal" help:"Remove a memory's text for good."`
	Enforce enforceCmd `cmd:"" group:"Journal" help:"Retire memories that are over their limits."`
	GC      gcCmd      `cmd:"" group:"Journal" help:"Clean long-retired memories out of the files."`

	Agents agentsCmd `cmd:"" group:"Monitoring" help:"Show and record the runs of agents."`
	Logs   logsCmd   `cmd:"" group:"Monitoring" help:"Show what the hooks and the service have been doing."`
	Report reportCmd `cmd:"" group:"Monitoring" help:"Show whether recall and capture are working, and what they cost."`

	Wait   waitCmd   `cmd:"" group:"Service" help:"Return once all background work has caught up."`
	Serve  serveCmd  `cmd:"" group:"Service" help:"Run the service in the foreground. Other commands start it by themselves."`
	MCP    mcpCmd    `cmd:"" group:"Service" help:"Serve the memory to an MCP client, over standard input and output."`
	Answer answerCmd `cmd:"" hidden:"" help:"Answer one request from a read-only view of the journal."`
	Stop   stopCmd   `cmd:"" group:"Service" help:"Stop this project's service."`

	Install    installCmd    `cmd:"" group:"Setup" help:"Connect your coding agents, and download the model."`
	Uninstall  uninstallCmd  `cmd:"" group:"Setup" help:"Remove the plugin and stop the services. Memories stay."`
	Model      modelCmd      `cmd:"" group:"Setup" help:"Download, check or remove the model that lets recall match by meaning."`
	Completion completionCmd `cmd:"" group:"Setup" help:"Print the script that completes commands in bash, zsh or fish."`
	Doctor     doctorCmd     `cmd:"" group:"Setup" help:"Check the installation and this project, and say how to fix what is wrong."`
	Config     configCmd     `cmd:"" group:"Setup" help:"Read and change settings."`
	Disable    disableCmd    `cmd:"" group:"Setup" help:"Turn the hooks off in this project."`
	Enable     enableCmd     `cmd:"" group:"Setup" help:"Turn the hooks on in this project."`
	Projects   projectsCmd   `cmd:"" group:"Setup" help:"List the projects that have a memory."`
	Demo       demoCmd       `cmd:"" group:"Setup" help:"See daybook at work in a scratch project."`
}

var description = "Project memory for coding agents, kept as a journal.\n\n" + examples(
	`save -c decision "Use PostgreSQL because we need transactions"`,
	`search postgres`,
	`audit --type memory.retired`,
)

// examples formats command lines for a help page.
func examples(lines ...string) string {
	const lead = "\n\tdaybook "
	return "Examples:\n" + lead + strings.Join(lines, lead)
}

func main() {
	var c cli
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parser := kong.Must(&c,
		kong.Name("daybook"),
		kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.Vars{"version": "daybook " + version.Current().String(), "categories": categoryNames(), "hosts": hostNames()},
	)
	parsed, err := parser.Parse(args)
	if err != nil {
		fail(2, fmt.Errorf(`%w; see "%s --help"`, err, attempted(err)))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process
	a := newApp(ctx, c.Dir, c.JSON)
	switch err := run(parsed, a, c.User); {
	case errors.Is(err, context.Canceled):
		os.Exit(130)
	case err != nil:
		fail(1, withSandboxAdvice(a.agent, err))
	}
}

// run performs the command, in the store that the command line names.
func run(parsed *kong.Context, a *app, user bool) error {
	command, _, _ := strings.Cut(parsed.Command(), " ")
	release, err := a.chooseStore(command, user)
	if err != nil {
		return err
	}
	defer release()
	return parsed.Run(a)
}

// attempted returns the command that a faulty command line was meant for.
func attempted(err error) string {
	if fault, ok := errors.AsType[*kong.ParseError](err); ok && fault.Context.Selected() != nil {
		return fault.Context.Selected().FullPath()
	}
	return "daybook"
}

func fail(code int, err error) {
	fmt.Fprintln(os.Stderr, "daybook:", plain.Text(advice(err.Error())))
	os.Exit(code)
}
