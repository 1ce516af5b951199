package model

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"daybook/internal/lib/clock"
	"daybook/internal/lib/durable"
	"daybook/internal/project"
)

// ErrSpent means that today's budget allows no further call.
var ErrSpent = errors.New("today's budget is spent")

// Spend is what all of the user's projects have used on one day of local time.
type Spend struct {
	Day   string  `json:"day"`
	Calls int     `json:"calls"`
	USD   float64 `json:"usd"`
}

// A Budget is the daily caps.
type Budget struct {
	Calls int
	USD   float64
}

func spendFile() string { return filepath.Join(project.DataDir(), "spend.json") }

// Today returns the spend so far.
func Today() Spend {
	var s Spend
	data, _ := os.ReadFile(spendFile()) // there is none before the first call
	if today := clock.Now().Format(time.DateOnly); json.Unmarshal(data, &s) != nil || s.Day != today {
		return Spend{Day: today}
	}
	return s
}

// Allows reports whether one more call may follow s.
func (b Budget) Allows(s Spend) bool { return s.Calls < b.Calls && s.USD < b.USD }

// Reserve counts a call before it is made, so that it counts even if this process dies.
func (b Budget) Reserve() error {
	return record(func(s *Spend) error {
		if !b.Allows(*s) {
			return ErrSpent
		}
		s.Calls++
		return nil
	})
}

// Charge adds what a call cost.
func Charge(usd float64) error { return record(func(s *Spend) error { s.USD += usd; return nil }) }

func record(change func(*Spend) error) error {
	if err := os.MkdirAll(project.DataDir(), 0o700); err != nil {
		return err
	}
	lock := flock.New(spendFile() + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	s := Today()
	if err := change(&s); err != nil {
		return err
	}
	data, _ := json.Marshal(s) // plain values always encode
	return durable.WriteFile(spendFile(), data, 0o600)
}
