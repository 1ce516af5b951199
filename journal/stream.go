package journal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"daybook/events"
)

const (
	storeDir   = "store"
	streamName = "JOURNAL"
)

// subject returns the subject for a type of event. A subject for each memory would make opening slow.
func subject(t events.Type) string { return "journal." + string(t) }

// subjectOf keeps pulled events on a subject of their own, so that none of them wakes a consumer.
func subjectOf(entry events.Entry, t events.Type) string {
	if entry.Via != "" {
		return subject("pulled")
	}
	return subject(t)
}

// stream is the embedded server, our connection to it and its JOURNAL stream.
type stream struct {
	jetstream.Stream
	server *server.Server
	conn   *nats.Conn
	// failed ends, with the cause, when the server cannot write. It answers no publish after that.
	failed context.Context
	// inMemory is the entries of a read-only journal, whose server has no JetStream.
	inMemory [][]byte
}

// openStream starts a server on a store. Without one it only passes messages.
func openStream(ctx context.Context, opts Options, store string) (*stream, error) {
	owner := &server.User{Username: "owner", Password: rand.Text()}
	guest := &server.User{Username: "guest", Permissions: &server.Permissions{
		Publish:   &server.SubjectPermission{Allow: append([]string{"guest"}, opts.Guests...)},
		Subscribe: &server.SubjectPermission{Allow: []string{"guest.>"}},
	}}
	srv, err := server.NewServer(&server.Options{
		ServerName: "daybook", DontListen: true, NoSigs: true,
		Users: []*server.User{owner, guest}, NoAuthUser: guest.Username,
		JetStream: store != "", StoreDir: store, SyncAlways: true,
		JetStreamMaxStore:  1 << 50, // the default is fixed at start from the free space of the moment
		JetStreamMaxMemory: 1 << 30,
	})
	if err != nil {
		return nil, err
	}
	failed, fail := context.WithCancelCause(context.Background())
	srv.SetLogger(serverLog{opts.Log, fail}, false, false)
	s := &stream{server: srv, failed: failed}
	srv.Start()
	s.conn, err = nats.Connect("", nats.InProcessServer(s.server), nats.UserInfo(owner.Username, owner.Password),
		nats.NoReconnect(), nats.Timeout(ackTimeout))
	if err == nil && store != "" {
		err = s.bind(ctx)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *stream) bind(ctx context.Context) error {
	if !s.server.JetStreamEnabled() {
		return errors.New("JetStream did not start; the service log has the cause")
	}
	js, err := jetstream.New(s.conn, jetstream.WithDefaultTimeout(ackTimeout))
	if err != nil {
		return err
	}
	// Creating a stream whose description was damaged brings its events back.
	s.Stream, err = js.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		s.Stream, err = js.CreateStream(ctx, jetstream.StreamConfig{
			Name: streamName, Subjects: []string{subject(">")}, Storage: jetstream.FileStorage,
			DenyDelete: true, DenyPurge: true, AllowAtomicPublish: true,
			Duplicates: 100 * time.Millisecond, // unused, and its window is read again at every start
		})
	}
	return err
}

func (s *stream) close() {
	if s.conn != nil {
		s.conn.Close()
	}
	s.server.Shutdown()
	s.server.WaitForShutdown()
}

// serverLog keeps the embedded server's complaints and drops its chatter. They are also the only
// sign of a failed write: the publisher itself would just time out.
type serverLog struct {
	log  *slog.Logger
	fail context.CancelCauseFunc
}

func (serverLog) Noticef(string, ...any) {}
func (serverLog) Debugf(string, ...any)  {}
func (serverLog) Tracef(string, ...any)  {}

func (l serverLog) Warnf(format string, v ...any) {
	l.record(slog.LevelWarn, fmt.Sprintf(format, v...))
}
func (l serverLog) Errorf(format string, v ...any) {
	l.record(slog.LevelError, fmt.Sprintf(format, v...))
}
func (l serverLog) Fatalf(format string, v ...any) { l.Errorf(format, v...) }

func (l serverLog) record(level slog.Level, text string) {
	if strings.HasPrefix(text, "Plaintext passwords") { // ours is random, and never leaves the process
		return
	}
	l.log.Log(context.Background(), level, "nats: "+text)
	_, cause, failed := strings.Cut(text, "ritical write error: ")
	if failed && strings.Contains(text, streamName) {
		l.fail(errors.New(cause))
	} else if strings.Contains(text, "disabling JetStream") || strings.Contains(text, "will be DISABLED") {
		l.fail(errors.New(text))
	}
}
