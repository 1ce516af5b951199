package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"daybook/internal/cli/terminal"
)

// imports compares an import into an empty project with a replay of the journal that it made.
func (b *bench) imports() error {
	const runs, records = 3, 10_000
	var lines bytes.Buffer
	for c, i := newCorpus(), 0; i < records; i++ {
		r := c.record()
		r.ID, r.CreatedAt, r.UpdatedAt = r.Slug(1), "2026-01-01T00:00:00Z", "2026-01-01T00:00:00Z"
		lines.Write(append(mustJSON(r), '\n'))
	}
	export := filepath.Join(b.dir, "export.jsonl")
	if err := os.WriteFile(export, lines.Bytes(), 0o600); err != nil {
		return err
	}

	var firsts, seconds, replays []time.Duration
	for range runs {
		s, err := b.device()
		if err != nil {
			return err
		}
		first, firstErr := s.timeImport(export, fmt.Sprint(records, " created"))
		second, secondErr := s.timeImport(export, fmt.Sprint(records, " unchanged"))
		replay, err := s.timeReplay()
		if err := errors.Join(firstErr, secondErr, err, s.stop()); err != nil {
			return err
		}
		firsts, seconds, replays = append(firsts, first), append(seconds, second), append(replays, replay)
	}
	first, replay := percentile(firsts, 50), percentile(replays, 50)
	fmt.Printf("\nImport of %d records (median of %d)\n", records, runs)
	t := terminal.NewTable(os.Stdout)
	t.Row("daybook import", millis(first))
	t.Row("the same import again", millis(percentile(seconds, 50)))
	t.Row("daybook replay, files deleted", millis(replay))
	t.Row("times the replay", fmt.Sprintf("%.1f", float64(first)/float64(replay)))
	return t.Flush()
}

func (s *store) timeImport(path, expect string) (time.Duration, error) {
	if err := s.waitUntilIdle(); err != nil {
		return 0, err
	}
	took, output, err := timed(s.daybook(nil, "import", path))
	if err == nil && !bytes.Contains(output, []byte(expect)) {
		err = fmt.Errorf("expected %q in %q", expect, output)
	}
	return took, err
}
