package jsondoc

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseReadsFilesAsEditorsSaveThem(t *testing.T) {
	for _, file := range []string{
		`{"k":"é"}`, "\uFEFF{\r\n\"K\": \"é\"\r\n}\r\n", "\xff\xfe{\x00\"\x00k\x00\"\x00:\x00\"\x00\xe9\x00\"\x00}\x00",
	} {
		members, err := Parse([]byte(file))
		require.NoError(t, err)
		assert.JSONEq(t, `{"k":"é"}`, string(Object(members)))
	}
	_, err := Parse([]byte(`{"k": "\"` + strings.Repeat("[", 99) + `"}`))
	require.NoError(t, err, "brackets in a string are not nesting")
}

func TestParseNamesTheFault(t *testing.T) {
	for file, message := range map[string]string{
		" \n":                        "it is empty",
		"{\"k\": \"\xe9\"}":          "save it as UTF-8",
		"{\n\"k\": 1,\n}":            "invalid JSON on line 3",
		"{}\n{}":                     "invalid JSON on line 2",
		"{\r\n<<<<<<< HEAD\r\n":      "merge conflict",
		`{"k": 1, "K": 2}`:           `has the key "k" twice`,
		`[]`:                         "should be a JSON object",
		strings.Repeat(`{"k": `, 33): "limit of 32 levels",
	} {
		_, err := Parse([]byte(file))
		require.ErrorContains(t, err, message)
	}
}
