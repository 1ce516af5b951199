package ops

import (
	"context"

	"daybook/internal/api"
)

func (s *Server) recalled(ctx context.Context, r api.RecalledRequest) ([]api.Recall, error) {
	return s.recaller.Recalled(ctx, r)
}
