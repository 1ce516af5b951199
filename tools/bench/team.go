package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"daybook/events"
	"daybook/internal/cli/terminal"
	"daybook/internal/lib/pack"
	"daybook/internal/testing/hubtest"
	"daybook/journal"
)

// team measures sync against a cluster of three, which shares the machine with the devices.
func (b *bench) team() error {
	dir, err := os.MkdirTemp(b.dir, "hub")
	if err != nil {
		return err
	}
	hub, err := hubtest.Start(dir, 3, "")
	defer hub.Kill()
	if err != nil {
		return err
	}
	if err := b.join(hub); err != nil {
		return err
	}
	return b.crowd(hub)
}

func (s *store) timeJoin(hub hubtest.Hub, team string) (time.Duration, error) {
	took, _, err := timed(s.daybook(nil, "sync", "join", hub.URL(), "--team", team, "--member", "bench"))
	return took, err
}

// checkFiles checks that a store has the files of n memories.
func (s *store) checkFiles(n int) error {
	if files, _ := filepath.Glob(filepath.Join(s.views(), "*", "*.json")); len(files) != n {
		return fmt.Errorf("a device has %d of %d memories", len(files), n)
	}
	return nil
}

// join compares a newcomer's first sync with a replay of the journal that it made.
func (b *bench) join(hub hubtest.Hub) error {
	const runs = 3
	stores, err := b.open(large)
	if err != nil {
		return err
	}
	founder := stores[0]
	push, err := founder.timeJoin(hub, "packed")
	if err == nil {
		_, _, err = timed(founder.daybook(nil, "sync", "leave"))
	}
	if err = errors.Join(err, founder.stop()); err == nil {
		err = founder.withJournal(func(j *journal.Journal) error { return publishSingly(hub, "single", j) })
	}
	if err != nil {
		return err
	}

	fmt.Printf("\nJoining a team of %s (median of %d; the first push took %s)\n", founder.size, runs, millis(push))
	t := terminal.NewTable(os.Stdout, "THE EVENTS WERE PUSHED", "JOIN", "REPLAY", "TIMES")
	for _, stream := range []struct{ team, how string }{{"packed", "all at once"}, {"single", "one at a time"}} {
		var joins, replays []time.Duration
		for range runs {
			s, err := b.device()
			if err != nil {
				return err
			}
			join, err := s.timeJoin(hub, stream.team)
			err = errors.Join(err, s.checkFiles(large.memories))
			replay, replayErr := s.timeReplay()
			if err := errors.Join(err, replayErr, s.stop()); err != nil {
				return err
			}
			joins, replays = append(joins, join), append(replays, replay)
		}
		join, replay := percentile(joins, 50), percentile(replays, 50)
		t.Row(stream.how, millis(join), millis(replay), fmt.Sprintf("%.1f", float64(join)/float64(replay)))
	}
	return t.Flush()
}

// publishSingly fills a stream as years of work would: with a message for each event.
func publishSingly(hub hubtest.Hub, team string, j *journal.Journal) error {
	ctx := context.Background()
	conn, err := nats.Connect(hub.URL())
	if err != nil {
		return err
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err == nil {
		_, err = js.CreateStream(ctx, jetstream.StreamConfig{Name: "DAYBOOK_" + team, Subjects: []string{"daybook." + team + ".*.*"}, Replicas: len(hub)})
	}
	if err != nil {
		return err
	}
	for entry, err := range j.Entries(ctx, 1) {
		data, packErr := pack.Marshal(map[string][]events.Entry{"events": {entry}})
		_, sendErr := js.PublishAsync("daybook."+team+".bench.device", data, jetstream.WithStallWait(time.Minute))
		if err := errors.Join(err, packErr, sendErr); err != nil {
			return err
		}
	}
	<-js.PublishAsyncComplete()
	return nil
}

// crowd has many devices join at the same moment, and then save at the same moment. It waits for the
// services alone to bring everything to everyone.
func (b *bench) crowd(hub hubtest.Hub) (err error) {
	const count, each = 50, 10
	var devices []*store
	defer func() {
		for _, s := range devices {
			err = errors.Join(err, s.stop())
		}
	}()
	text := newCorpus()
	for range count {
		s, err := b.device()
		if err != nil {
			return err
		}
		devices = append(devices, s)
		for range each {
			if _, _, err := timed(s.daybook(mustJSON(text.record()), "save")); err != nil {
				return err
			}
		}
	}
	records := map[*store][]byte{}
	for _, s := range devices {
		records[s] = mustJSON(text.record())
	}
	save := func(s *store) error { _, _, err := timed(s.daybook(records[s], "save")); return err }
	join := func(s *store) error { _, err := s.timeJoin(hub, "crowd"); return err }

	fmt.Printf("\n%d devices, until every one has every file (one run each)\n", count)
	t := terminal.NewTable(os.Stdout)
	for _, round := range []struct {
		what     string
		actors   []*store
		act      func(*store) error
		memories int
	}{
		{fmt.Sprintf("all join, with %d memories each", each), devices, join, count * each},
		{"one saves", devices[:1], save, count*each + 1},
		{"all the others save", devices[1:], save, count * (each + 1)},
	} {
		if err := devices[0].waitUntilIdle(); err != nil {
			return err
		}
		start := time.Now()
		var all errgroup.Group
		for _, s := range round.actors {
			all.Go(func() error { return round.act(s) })
		}
		if err := errors.Join(all.Wait(), waitForAll(devices, round.memories)); err != nil {
			return err
		}
		t.Row(round.what, millis(time.Since(start)))
	}
	return t.Flush()
}

// waitForAll waits until each device has n memories.
func waitForAll(devices []*store, n int) error {
	giveUp := time.Now().Add(5 * time.Minute)
	for _, s := range devices {
		for err := s.checkFiles(n); err != nil; err = s.checkFiles(n) {
			if time.Now().After(giveUp) {
				return err
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
	return nil
}
