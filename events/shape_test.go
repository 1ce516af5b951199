package events_test

import (
	"encoding/json"
	"io/fs"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/testing/sandbox"
)

func TestContentSchemasAdmitTheirOwnCategoryAlone(t *testing.T) {
	for _, category := range events.Categories() {
		var schema jsonschema.Schema
		require.NoError(t, json.Unmarshal(category.ContentSchema(), &schema))
		resolved, err := schema.Resolve(nil)
		require.NoError(t, err)

		files, err := fs.Glob(sandbox.SampleStore(), "*/*.json")
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for _, file := range files {
			data, err := fs.ReadFile(sandbox.SampleStore(), file)
			require.NoError(t, err)
			var record struct {
				Category events.Category
				Content  map[string]any
			}
			require.NoError(t, json.Unmarshal(data, &record))
			err = resolved.Validate(record.Content)
			assert.Equal(t, record.Category == category, err == nil, "%s as %s: %v", file, category, err)
		}
	}
}
