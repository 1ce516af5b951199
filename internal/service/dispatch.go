package service

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"daybook/events"
	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/ledger"
	"daybook/internal/lib/pack"
	"daybook/internal/service/ops"
	"daybook/journal"
)

// reply sends frames to one client.
type reply struct{ *nats.Msg }

func (r reply) send(kind byte, data []byte) { _ = r.Respond(append([]byte{kind}, data...)) }

func (r reply) warn(text string) { r.send(rpc.FrameWarning, []byte(text)) }

func (r reply) sendResult(result []byte) {
	const frameSize = rpc.MaxPayload / 2
	for len(result) > frameSize {
		r.send(rpc.FramePart, result[:frameSize])
		result = result[frameSize:]
	}
	r.send(rpc.FrameEnd, result)
}

// receive starts on a request. One that the service is too late for gets no reply: its client sees
// the connection close, and asks the next service.
func (s *service) receive(ctx context.Context, msg *nats.Msg) {
	r, name := reply{msg}, strings.TrimPrefix(msg.Subject, rpc.Prefix)
	if name == string(client.Shutdown) {
		r.send(rpc.FrameEnd, nil)
		s.stop(errAsked)
		return
	}
	s.stopIfProjectChanged()
	if ctx.Err() != nil || !s.requests.begin() {
		return
	}
	go func() {
		defer s.requests.end()
		defer s.heartbeat(r)()
		result, err := s.perform(ctx, name, msg.Data, r.warn)
		if errors.Is(err, journal.ErrReadOnly) && s.journal.NeedsReopen() != nil {
			s.Reopen(ops.OpenOptions{})
			return
		}
		if ledger.JournalFailed(err) {
			s.Fail(err)
		}
		switch {
		case errors.Is(err, events.ErrDamaged), errors.Is(err, context.Canceled):
		case err != nil:
			r.send(rpc.FrameError, []byte(err.Error()))
		default:
			r.sendResult(result)
		}
	}()
}

func (s *service) perform(ctx context.Context, name string, request []byte, warn func(string)) ([]byte, error) {
	<-s.ready
	if s.failure != nil {
		return nil, s.failure
	}
	return s.server.Perform(ctx, name, request, warn)
}

// heartbeat shows a waiting client that the service is alive, until stop is called.
func (s *service) heartbeat(r reply) (stop func()) {
	done := make(chan struct{})
	first := time.AfterFunc(rpc.Heartbeat, func() {
		for {
			data, _ := pack.Marshal(s.progress.Load())
			r.send(rpc.FrameProgress, data)
			select {
			case <-done:
				return
			case <-time.After(rpc.Heartbeat):
			}
		}
	})
	return func() { first.Stop(); close(done) }
}
