package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/internal/cli/terminal"
	"daybook/internal/embedding/minilm"
)

// An encoder encodes a text of so many tokens on one thread, and returns how long that took.
type encoder struct {
	name   string
	encode func(tokens int) (time.Duration, error)
}

// encoders times the embedding model inside this process, in turn with the peer if there is one.
func (b *bench) encoders() (err error) {
	model, err := minilm.Open(b.Model)
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Println("\nThe encoder is not measured. It needs \"daybook model pull\", or --model.")
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, model.Close()) }()

	text := strings.Repeat("Why does the import of the orders table fail after the migration? ", 20)
	encoders := []encoder{{"daybook, " + minilm.InstructionSet(), func(tokens int) (time.Duration, error) {
		start := time.Now()
		_, err := model.Encode(context.Background(), text, tokens)
		return time.Since(start), err
	}}}
	if b.PeerEncoder == "" {
		return b.compareEncoders(encoders)
	}
	peer, err := startPeerEncoder(b.PeerEncoder)
	if err != nil {
		return err
	}
	err = b.compareEncoders(append(encoders, encoder{"peer", peer.encode}))
	return errors.Join(err, peer.stop())
}

func (b *bench) compareEncoders(encoders []encoder) error {
	t := terminal.NewTable(os.Stdout, "CASE", "TOKENS", "RUNS", "FASTEST", "MEDIAN", "95%", "TIMES THE FIRST")
	for _, tokens := range []int{20, 128} {
		times := make([][]time.Duration, len(encoders))
		for range b.Runs {
			for i, e := range encoders {
				took, err := e.encode(tokens)
				if err != nil {
					return fmt.Errorf("%s: %w", e.name, err)
				}
				times[i] = append(times[i], took)
			}
		}
		for i, e := range encoders {
			median := percentile(times[i], 50)
			t.Row(e.name, strconv.Itoa(tokens), strconv.Itoa(b.Runs), millis(slices.Min(times[i])), millis(median),
				millis(percentile(times[i], 95)), fmt.Sprintf("%.2f", float64(median)/float64(percentile(times[0], 50))))
		}
	}
	fmt.Println("\nThe encoder, on one thread")
	return t.Flush()
}

// A peerEncoder is a process that reads a number of tokens from each line, and answers with a line of nanoseconds.
type peerEncoder struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startPeerEncoder(shellCommand string) (*peerEncoder, error) {
	cmd := exec.Command("/bin/sh", "-c", shellCommand)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &peerEncoder{cmd, in, bufio.NewReader(out)}, cmd.Start()
}

func (p *peerEncoder) encode(tokens int) (time.Duration, error) {
	if _, err := fmt.Fprintln(p.in, tokens); err != nil {
		return 0, err
	}
	var took time.Duration
	_, err := fmt.Fscanln(p.out, &took)
	return took, err
}

func (p *peerEncoder) stop() error { return errors.Join(p.in.Close(), p.cmd.Wait()) }
