package client

import (
	"cmp"
	"context"
	"errors"

	"daybook/internal/api/rpc"
	"daybook/internal/lib/pack"
)

// Shutdown asks the service to exit. Every release keeps this operation as it is, since a newer
// binary uses it on an older service.
const Shutdown rpc.Op[struct{}, struct{}] = "stop"

// Stop ends the service of dir, if there is one, and returns once it has let go of the journal.
// It asks over the socket and never sends a signal: the pid may be that of another host's process.
func Stop(dir string) (stopped bool, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	request, _ := pack.Marshal(struct{}{})
	search := search{dir: dir}
	for asked := 0; Running(dir); stopped = true {
		l := dial(dir)
		switch {
		case l.conn == nil && asked == l.info.PID && asked != 0: // it is on its way out
		case l.conn == nil:
			err = search.missed(l)
		case asked != 0 && asked != l.info.PID: // a busy client has started the next one already
			l.conn.Close()
			return true, nil
		default:
			asked = l.info.PID
			if _, err := l.conn.Call(ctx, string(Shutdown), request, rpc.Listener{}); errors.Is(err, rpc.ErrSilent) {
				return false, l.info.silent()
			}
		}
		if err = cmp.Or(err, pause(ctx, l.info)); err != nil {
			return false, err
		}
	}
	return stopped, nil
}
