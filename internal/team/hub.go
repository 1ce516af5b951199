package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const requestTimeout = 10 * time.Second

// errBehind means that the stream has a message that a publish did not expect.
var errBehind = errors.New("the team's stream changed during the sync")

// A hub is a connection to a team's stream.
type hub struct {
	target
	conn   *nats.Conn
	js     jetstream.JetStream
	stream jetstream.Stream // as of the latest bind
	// fail cancels the work in progress. A server does not answer a forbidden request, and reports it only to
	// the connection's error handler.
	fail atomic.Pointer[context.CancelCauseFunc]
}

// dial connects. notify is called when there may be something new to pull.
func dial(ctx context.Context, t target, notify func()) (*hub, error) {
	h := &hub{target: t}
	conn, err := t.connect(ctx, nats.ErrorHandler(h.onError), nats.ReconnectHandler(func(*nats.Conn) { notify() }), nats.NoEcho())
	if err != nil {
		return nil, err
	}
	h.conn = conn
	h.js, err = jetstream.New(conn, jetstream.WithDefaultTimeout(requestTimeout))
	if err == nil {
		_, err = conn.Subscribe(t.notifySubject(), func(*nats.Msg) { notify() })
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return h, nil
}

func (h *hub) onError(_ *nats.Conn, _ *nats.Subscription, err error) {
	fail := h.fail.Load()
	switch {
	case fail == nil || !errors.Is(err, nats.ErrPermissionViolation):
	case strings.Contains(err.Error(), server.JSApiAccountInfo):
		(*fail)(permanentError{errSizeUnknown})
	default:
		(*fail)(permanentError{fmt.Errorf("the team's server does not let you act as member %s (%w); check --member, and your permissions there", h.Member, err)})
	}
}

// do runs some requests, and ends them as soon as the server refuses one.
func (h *hub) do(ctx context.Context, work func(context.Context) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	h.fail.Store(&fail)
	switch err := work(ctx); {
	case err == nil:
		return nil
	case isPermanent(context.Cause(ctx)):
		return context.Cause(ctx)
	default: // context.Canceled tells the client to retry with the next service
		return cmp.Or(ctx.Err(), explain(err))
	}
}

func explain(err error) error {
	refusal, refused := errors.AsType[*jetstream.APIError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, nats.ErrTimeout):
		return errors.New("the team's server did not answer in time")
	case errors.Is(err, nats.ErrNoResponders):
		return errors.New("JetStream does not answer on the team's server; is it enabled for your account?")
	case refused && !is(refusal, server.JSClusterNotAvailErr, server.JSStreamNotFoundErr, server.JSStreamOfflineErr):
		return permanentError{err}
	}
	return err
}

func is(err error, codes ...server.ErrorIdentifier) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && server.IsNatsErr(&server.ApiError{ErrCode: uint16(refusal.ErrorCode)}, codes...)
}

// bind finds or creates the stream, checks its configuration, and returns its info.
func (h *hub) bind(ctx context.Context) (*jetstream.StreamInfo, error) {
	stream, err := h.js.Stream(ctx, h.streamName())
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = h.create(ctx)
	}
	if err != nil {
		return nil, err
	}
	info := stream.CachedInfo()
	c := info.Config
	switch capped := c.MaxMsgs > 0 || c.MaxBytes > 0 || c.MaxMsgsPerSubject > 0; {
	case c.Retention != jetstream.LimitsPolicy || c.MaxAge > 0 || capped && c.Discard == jetstream.DiscardOld:
		return nil, permanentError{fmt.Errorf("the stream %s drops old messages; give it limits retention, no age limit and discard new", c.Name)}
	case !slices.Equal(c.Subjects, []string{h.subjects()}):
		return nil, permanentError{fmt.Errorf("the stream %s has other subjects than daybook's; give it only %s", c.Name, h.subjects())}
	case c.DenyDelete:
		return nil, permanentError{fmt.Errorf("the stream %s denies deletes, so nothing could be erased from it; create it again without deny_delete", c.Name)}
	case info.Cluster != nil && info.Cluster.Leader == "": // what it says of itself may be out of date
		return nil, errors.New("the team's stream has no leader at the moment")
	}
	info.Config.AllowDirect = false // or the library would ask any replica for a message, even one that lags
	h.stream, h.Replicas = stream, cmp.Or(h.Replicas, c.Replicas)
	return info, nil
}

// last returns the sequence number of a subject's last message, or zero.
func (h *hub) last(ctx context.Context, subject string) (uint64, error) {
	msg, err := h.stream.GetLastMsgForSubject(ctx, subject)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	return msg.Sequence, nil
}

// publish stores a message. It returns errBehind if an expectation among the options does not hold.
func (h *hub) publish(ctx context.Context, subject string, data []byte, options ...jetstream.PublishOpt) (*jetstream.PubAck, error) {
	ack, err := h.js.Publish(ctx, subject, data, append(options, jetstream.WithExpectStream(h.streamName()))...)
	switch {
	case is(err, server.JSStreamWrongLastSequenceErrF, server.JSStreamWrongLastSequenceConstantErr):
		return nil, errBehind
	case err != nil:
		return nil, h.explainFull(err)
	}
	return ack, nil
}

// explainFull names the limit if err says that there is no room for a message, and else returns err.
func (h *hub) explainFull(err error) error {
	const waiting = "your changes are kept here, and are sent once there is room"
	// The server has one code for every failure to store, so only the text tells which it was.
	exceeds := func(limit error) bool {
		return is(err, server.JSStreamStoreFailedF) && strings.Contains(err.Error(), limit.Error())
	}
	switch {
	case exceeds(server.ErrMaxBytes):
		return permanentError{fmt.Errorf(`the team's stream is full; %s. Raise its limit with "nats stream edit %s --max-bytes SIZE"`, waiting, h.streamName())}
	case exceeds(server.ErrMaxMsgs), exceeds(server.ErrMaxMsgsPerSubject):
		return permanentError{fmt.Errorf("the team's stream is full; %s. Lift the limit on the number of messages in %s", waiting, h.streamName())}
	case is(err, server.JSAccountResourcesExceededErr, server.JSInsufficientResourcesErr):
		return permanentError{fmt.Errorf("the storage of the team's account or server is full; %s. Raise its limit there", waiting)}
	}
	return err
}
