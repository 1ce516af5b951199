package team_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// testdata/format1 holds a stream that two devices filled, and the records that they then had. Neither
// it nor the settings below are ever regenerated: if this test fails, a promise to users is broken.
func TestAStreamAndSettingsOfFormat1StillWork(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.device("Ann")
	ann.Write(filepath.Join(ann.Home, ".config/daybook/teams", ann.status().Device+".json"), `{"url": "`+ann.url+`",
		"team": "shop", "member": "ann", "categories": ["decision", "constraint", "runbook", "tech_debt"], "replicas": 1}`)
	ann.do("stop")
	ann.do("sync")
	for _, path := range must(filepath.Glob("testdata/format1/*.msgpack")) {
		h.publish(must(os.ReadFile(path)))
	}

	converge(ann)
	assert.JSONEq(t, string(must(os.ReadFile("testdata/format1/records.json"))), ann.do("list", "--status", "all", "--json"))
	require.Len(t, ann.conflicts(), 1)
	assert.Equal(t, "restart-the-queue", ann.conflicts()[0].ID)
}
