package team

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
)

const dialTimeout = 5 * time.Second

// A permanentError is a failure that only the user or the server's owner can fix. Others pass by themselves.
type permanentError struct{ error }

func (l permanentError) Unwrap() error { return l.error }

func isPermanent(err error) bool {
	_, ok := errors.AsType[permanentError](err)
	return ok
}

// connect logs in to one of the target's servers. The connection then follows the cluster for ever.
func (t *target) connect(ctx context.Context, extra ...nats.Option) (*nats.Conn, error) {
	addresses, _, err := t.servers()
	if err != nil {
		return nil, err
	}
	options, err := t.login()
	if err != nil {
		return nil, err
	}
	// A publish must fail while there is no connection, not be sent minutes later.
	options = append(options, nats.Name("daybook"), nats.Timeout(dialTimeout), nats.MaxReconnects(-1), nats.ReconnectBufSize(-1))

	// The library takes no context, and a stopping service must not wait for a silent host.
	type result struct {
		conn *nats.Conn
		err  error
	}
	done := make(chan result)
	go func() {
		conn, err := nats.Connect(addresses, append(options, extra...)...)
		select {
		case done <- result{conn, err}:
		case <-ctx.Done():
			conn.Close()
		}
	}()
	select {
	case r := <-done:
		return r.conn, explainDial(addresses, r.err)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func explainDial(addresses string, err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked),
		errors.Is(err, nats.ErrNkeysNotSupported):
		return permanentError{fmt.Errorf(`%s refused the credentials (%w); give "daybook sync join" the right --creds, --nkey or --token-file`, addresses, err)}
	case untrusted:
		return permanentError{fmt.Errorf("the certificate of %s is not trusted (%w); name its authority with --ca", addresses, err)}
	}
	return fmt.Errorf("cannot reach %s: %w", addresses, err)
}
