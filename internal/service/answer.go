package service

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"daybook/internal/api/client"
	"daybook/internal/ledger"
	"daybook/internal/service/ops"
	"daybook/journal"
)

// Answer performs one operation on the journal as its files are now, for a client that cannot reach the
// service. It takes no lock, and changes nothing in the project or the journal directory.
func Answer(ctx context.Context, opts Options, q client.Question) client.Answer {
	if !ops.WorksReadOnly(q.Op) {
		return client.Answer{Refused: true}
	}
	result, err := answer(ctx, opts, q)
	if err != nil {
		return client.Answer{Error: err.Error()}
	}
	return client.Answer{Result: result}
}

func answer(ctx context.Context, opts Options, q client.Question) ([]byte, error) {
	p := opts.Project
	snapshot := make(chan *ledger.Snapshot, 1)
	go func() { snapshot <- ledger.ReadSnapshot(opts.Project.JournalDir) }()
	j, err := journal.Open(ctx, journal.Options{Dir: p.JournalDir, ReadOnly: errors.New(q.Cause)})
	if err != nil {
		return nil, err
	}
	defer j.Close()
	p.JournalDir = scratchDir(p.JournalDir)
	return ops.PerformReadOnly(ctx, ops.Options{
		Project: p, Hosts: opts.Hosts, Journal: j, Snapshot: <-snapshot, Process: noProcess{}, Log: slog.New(slog.DiscardHandler),
	}, q.Op, q.Request)
}

// scratchDir stands in for a journal directory, for the little that must outlast one answer, such as which
// memories a session has received. It gets no text of a memory, so an erasure need not reach it.
func scratchDir(journalDir string) string {
	run, err := runtimeDir()
	if err != nil {
		return os.DevNull // Nothing can be written below it, so nothing is remembered.
	}
	dir := filepath.Join(run, fmt.Sprintf("read-only-%.8x", sha256.Sum256([]byte(journalDir))))
	_ = os.Mkdir(dir, 0o700) // It exists after the first answer.
	return dir
}

// noProcess is the ops.Process of a single answer, which has nothing to open again and nobody to tell.
type noProcess struct{}

func (noProcess) Reopen(ops.OpenOptions)        {}
func (noProcess) Fail(error)                    {}
func (noProcess) ShowProgress(string, int, int) {}
