package team

import (
	"errors"
	"fmt"

	"daybook/events"
	"daybook/internal/lib/pack"
)

const (
	// A device closes a parcel at this size, unless its first event is larger.
	fullParcel = 256 << 10

	// Limits on what is read.
	maxParcel       = 1 << 20
	maxParcelEvents = 1000
)

// A parcel is the content of a message: some events, as the journal that wrote each of them stores it.
// An event at a time would cost a round trip each, since every publish expects the one before.
type parcel struct {
	Events []sealed `json:"events"`
}

type sealed struct {
	Envelope []byte `json:"envelope"`
	Body     []byte `json:"body"`
}

func (s sealed) size() int {
	const framing = 32
	return len(s.Envelope) + len(s.Body) + framing
}

func (s sealed) entry(member string) events.Entry {
	return events.Entry{Envelope: s.Envelope, Body: s.Body, Via: member}
}

func (p parcel) bytes() []byte {
	data, _ := pack.Marshal(&p) // byte strings always encode
	return data
}

func parseParcel(data []byte) (p parcel, err error) {
	switch {
	case len(data) > maxParcel:
		return parcel{}, fmt.Errorf("it is larger than the limit of %d KiB", maxParcel>>10)
	case pack.Unmarshal(data, &p) != nil || len(p.Events) == 0:
		return parcel{}, errors.New("it is not a message of daybook's")
	case len(p.Events) > maxParcelEvents:
		return parcel{}, fmt.Errorf("it has more than the limit of %d events", maxParcelEvents)
	}
	return p, nil
}
