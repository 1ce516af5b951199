package team

import (
	"errors"
	"fmt"

	"daybook/events"
	"daybook/internal/lib/pack"
)

const (
	// A device sends a payload once it has this size. It is larger only if its first event is.
	fullPayload = 256 << 10

	// Limits on what is read.
	maxPayload       = 1 << 20
	maxPayloadEvents = 1000
)

// A payload is the content of a message: some events, each in the bytes that it was written with. Sending them one by
// one would cost a round trip each, because every publish waits for the one before.
type payload struct {
	Events []wireEvent `json:"events"`
}

type wireEvent struct {
	Envelope []byte `json:"envelope"`
	Body     []byte `json:"body"`
}

func (s wireEvent) size() int {
	const framing = 32
	return len(s.Envelope) + len(s.Body) + framing
}

func (s wireEvent) entry(member string) events.Entry {
	return events.Entry{Envelope: s.Envelope, Body: s.Body, Via: member}
}

func (p payload) bytes() []byte {
	data, _ := pack.Marshal(&p) // byte strings always encode
	return data
}

func parsePayload(data []byte) (p payload, err error) {
	switch {
	case len(data) > maxPayload:
		return payload{}, fmt.Errorf("it is larger than the limit of %d KiB", maxPayload>>10)
	case pack.Unmarshal(data, &p) != nil || len(p.Events) == 0:
		return payload{}, errors.New("it is not a message of daybook's")
	case len(p.Events) > maxPayloadEvents:
		return payload{}, fmt.Errorf("it has more than the limit of %d events", maxPayloadEvents)
	}
	return p, nil
}
