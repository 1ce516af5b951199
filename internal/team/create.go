package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// clusterReplicas is what a new stream gets on a cluster, unless the user says otherwise.
	clusterReplicas = 3
	// defaultMaxBytes is the most that a new stream asks of an account that requires a size limit.
	defaultMaxBytes = 1 << 30
)

var errSizeUnknown = errors.New("the team's account requires a size limit for the stream, and does not let you read its own limits; " +
	"join with one that it allows, as in --max-bytes 500MB")

// create makes the team's stream. It has a size limit only if the user or the account asks for one.
func (h *hub) create(ctx context.Context) (jetstream.Stream, error) {
	config := jetstream.StreamConfig{
		Name: h.streamName(), Description: "The shared memories of daybook's team " + h.Team, Subjects: []string{h.subjects()},
		Storage: jetstream.FileStorage, Replicas: cmp.Or(h.Replicas, 1), MaxBytes: h.MaxBytes, Discard: jetstream.DiscardNew,
	}
	if h.Replicas == 0 && h.conn.ConnectedClusterName() != "" {
		config.Replicas = clusterReplicas
	}
	stream, err := h.js.CreateStream(ctx, config)
	if is(err, server.JSStreamMaxBytesRequired) {
		account, infoErr := h.js.AccountInfo(ctx)
		if infoErr != nil {
			return nil, infoErr
		}
		config.MaxBytes = affordableBytes(account, config.Replicas)
		if config.MaxBytes < maxPayload {
			return nil, permanentError{errors.New("the team's account has too little storage left for a new stream; free some, or choose a size with --max-bytes")}
		}
		stream, err = h.js.CreateStream(ctx, config)
	}
	switch {
	case errors.Is(err, jetstream.ErrStreamNameAlreadyInUse): // a teammate was quicker
		return h.js.Stream(ctx, h.streamName())
	case config.MaxBytes > 0 && is(err, server.JSStreamMaxStreamBytesExceeded, server.JSStorageResourcesExceededErr):
		return nil, permanentError{fmt.Errorf("the team's server does not allow a stream of %d bytes; join with a smaller --max-bytes", config.MaxBytes)}
	case err != nil && config.MaxBytes > 0:
		return nil, fmt.Errorf("create the stream %s with --replicas %d --max-bytes %d: %w", config.Name, config.Replicas, config.MaxBytes, err)
	case err != nil:
		return nil, fmt.Errorf("create the stream %s with --replicas %d: %w", config.Name, config.Replicas, err)
	}
	return stream, nil
}

// affordableBytes returns a size limit that the account allows. A limit reserves its bytes, so half of the free
// storage is left for the account's other streams.
func affordableBytes(account *jetstream.AccountInfo, replicas int) int64 {
	tier, tiered := account.Tiers[fmt.Sprint("R", replicas)]
	copies := int64(1) // A tier's limit already allows for its replicas.
	if !tiered {
		tier, copies = account.Tier, int64(replicas)
	}
	size := int64(defaultMaxBytes)
	if limit := tier.Limits.StoreMaxStreamBytes; limit > 0 {
		size = min(size, limit)
	}
	if limit := tier.Limits.MaxStore; limit >= 0 {
		free := limit - int64(max(tier.ReservedStore, tier.Store))
		size = min(size, free/copies/2)
	}
	return size
}
