package client

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"daybook/internal/api/rpc"
	"daybook/internal/lib/pack"
)

// StoreDir is the folder of the journal directory that holds the streams.
const StoreDir = "store"

// AnswerCommand is the hidden command of daybook that reads a Question and prints an Answer. It opens the
// journal read-only and needs no socket. It is a process of its own, so that a client links no journal.
const AnswerCommand = "answer"

// A Question is a request for which no service can be reached.
type Question struct {
	Op      string `json:"op"`
	Request []byte `json:"request"`
	Cause   string `json:"cause"` // why there is no service
}

// An Answer is the outcome of a Question.
type Answer struct {
	Result  []byte `json:"result,omitempty"`
	Error   string `json:"error,omitempty"`
	Refused bool   `json:"refused,omitempty"` // the operation needs the service
}

// callReadOnly answers from the journal's files what can be answered without writing.
func (c Client) callReadOnly(ctx context.Context, op string, encode encoder, cause error) ([]byte, error) {
	store := filepath.Join(c.Project.JournalDir, StoreDir)
	if _, err := os.ReadDir(store); err != nil || CheckFiles(c.Project.JournalDir, store) != nil {
		return nil, cause
	}
	request, err := encode(rpc.Mount{})
	if err != nil {
		return nil, err
	}
	answer, err := c.ask(ctx, Question{op, request, cause.Error()})
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w (nor could the journal be read directly: %w)", cause, err)
	case answer.Refused:
		return nil, fmt.Errorf("memory is read-only here, and this needs the service: %w", cause)
	case answer.Error != "":
		return nil, rpc.Error(answer.Error)
	}
	if c.Listener.Warning != nil {
		c.Listener.Warning("memory is read-only here: " + cause.Error())
	}
	return answer.Result, nil
}

func (c Client) ask(ctx context.Context, q Question) (answer Answer, err error) {
	cmd, err := c.command(ctx, AnswerCommand)
	if err != nil {
		return answer, err
	}
	question, err := pack.Marshal(q)
	if err != nil {
		return answer, err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(question), &stdout, &stderr
	if err := cmd.Run(); ctx.Err() != nil {
		return answer, ctx.Err()
	} else if err != nil {
		return answer, rpc.Error(lastWords(stderr.String()))
	}
	return answer, pack.Unmarshal(stdout.Bytes(), &answer)
}
