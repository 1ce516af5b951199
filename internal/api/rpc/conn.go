package rpc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"daybook/internal/lib/pack"
)

// silence is how long the service may miss its heartbeats before a client gives up.
const silence = 15 * time.Second

var (
	// ErrLost means that the service went away, before or after it acted.
	ErrLost = errors.New("the connection to the service was lost")
	// ErrSilent means that the service holds the connection but says nothing.
	ErrSilent = errors.New("the service does not answer")
)

// A Listener hears what the service says before its result. Either function may be nil.
type Listener struct {
	Warning  func(string)
	Progress func(Progress)
}

// A Conn is a connection to the service that carries one call.
type Conn struct {
	conn net.Conn
	in   *bufio.Reader
}

// Dial connects to the service's socket.
func Dial(socket string) (*Conn, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return nil, err
	}
	return &Conn{conn, bufio.NewReader(conn)}, nil
}

// Close abandons the connection.
func (c *Conn) Close() { c.conn.Close() }

// Call sends an encoded request, returns the encoded result and closes the connection.
func (c *Conn) Call(ctx context.Context, op string, request []byte, listener Listener) ([]byte, error) {
	defer c.Close()
	if len(request) > MaxPayload {
		return nil, Error(fmt.Sprintf("the request is larger than the limit of %d KiB", MaxPayload>>10))
	}
	defer context.AfterFunc(ctx, c.Close)()
	result, err := c.call(op, request, listener)
	if _, answered := errors.AsType[Error](err); err == nil || answered {
		return result, err
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return nil, ctx.Err()
	case ctx.Err() != nil, errors.Is(err, os.ErrDeadlineExceeded):
		return nil, ErrSilent
	}
	return nil, fmt.Errorf("%w: %w", ErrLost, err)
}

func (c *Conn) call(op string, request []byte, listener Listener) (result []byte, err error) {
	_ = c.conn.SetDeadline(time.Now().Add(silence))
	if _, err := c.in.ReadString('\n'); err != nil { // the server's INFO
		return nil, err
	}
	inbox := "guest." + strconv.Itoa(os.Getpid()) + "." + strconv.FormatInt(time.Now().UnixNano(), 36)
	if _, err := fmt.Fprintf(c.conn, "CONNECT {\"verbose\":false,\"headers\":true,\"no_responders\":true}\r\nSUB %s 1\r\nPUB %s%s %[1]s %[4]d\r\n%s\r\n",
		inbox, Prefix, op, len(request), request); err != nil {
		return nil, err
	}
	for {
		frame, err := c.next()
		if err != nil {
			return nil, err
		}
		switch kind, data := frame[0], frame[1:]; {
		case kind == FramePart:
			result = append(result, data...)
		case kind == FrameEnd:
			return append(result, data...), nil
		case kind == FrameError:
			return nil, Error(data)
		case kind == FrameWarning && listener.Warning != nil:
			listener.Warning(string(data))
		case kind == FrameProgress && listener.Progress != nil:
			var p Progress
			if pack.Unmarshal(data, &p) == nil {
				listener.Progress(p)
			}
		}
	}
}

// next returns the payload of the next message, which is never empty.
func (c *Conn) next() ([]byte, error) {
	for {
		_ = c.conn.SetDeadline(time.Now().Add(silence))
		line, err := c.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		switch verb, _, _ := strings.Cut(strings.TrimSpace(line), " "); verb {
		case "MSG":
			size, err := strconv.Atoi(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]))
			if err != nil || size < 1 || size > MaxPayload {
				return nil, fmt.Errorf("bad reply %q", line)
			}
			payload := make([]byte, size+len("\r\n"))
			_, err = io.ReadFull(c.in, payload)
			return payload[:size], err
		case "PING":
			if _, err := io.WriteString(c.conn, "PONG\r\n"); err != nil {
				return nil, err
			}
		case "HMSG": // only the "no responders" status comes with headers
			return nil, errors.New("the service is stopping")
		case "-ERR":
			return nil, errors.New(strings.TrimSpace(line))
		}
	}
}
