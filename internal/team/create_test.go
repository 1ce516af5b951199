package team

import (
	"testing"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
)

func TestTheSizeThatAnAccountAffords(t *testing.T) {
	tier := func(storage, perStream int64, reserved uint64) jetstream.Tier {
		return jetstream.Tier{ReservedStore: reserved, Limits: jetstream.AccountLimits{MaxStore: storage, StoreMaxStreamBytes: perStream}}
	}
	for name, c := range map[string]struct {
		account jetstream.AccountInfo
		want    int64
	}{
		"no limits":               {jetstream.AccountInfo{Tier: tier(-1, -1, 0)}, defaultMaxBytes},
		"a limit for each stream": {jetstream.AccountInfo{Tier: tier(-1, 500, 0)}, 500},
		"each replica counts":     {jetstream.AccountInfo{Tier: tier(1000, -1, 400)}, 100},
		"a tier counts one":       {jetstream.AccountInfo{Tiers: map[string]jetstream.Tier{"R1": tier(50, -1, 0), "R3": tier(1000, -1, 400)}}, 300},
	} {
		assert.Equal(t, c.want, affordableBytes(&c.account, 3), name)
	}
}
