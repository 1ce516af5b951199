package drafter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

// A result is the object that the client prints at its end.
type result struct {
	Response string `json:"response"`
	Error    struct {
		Message string `json:"message"`
		Code    int    `json:"code"`
	} `json:"error"`
}

// lastResult reads the object that starts last on a line of its own. Warnings may come before it.
func lastResult(output []byte) (r result) {
	start := bytes.LastIndex(output, []byte("\n{\n")) + 1
	_ = json.NewDecoder(bytes.NewReader(output[start:])).Decode(&r) // Anything else says nothing.
	return r
}

// unescapeAt undoes asText in what the model has quoted, as it stands in JSON.
var unescapeAt = strings.NewReplacer(`\\@`, "@", `\@`, "@")

// readAnswer returns the JSON object that the model answered with.
func readAnswer(stdout []byte) (string, error) {
	r := lastResult(stdout)
	if r.Response == "" {
		return "", fmt.Errorf("gemini ended without an answer: %s", cmp.Or(plain.Line(r.Error.Message), "it gave no reason"))
	}
	var object json.RawMessage
	if err := model.Decode(unescapeAt.Replace(r.Response), &object); err != nil || !bytes.HasPrefix(object, []byte("{")) {
		return "", model.ErrProse
	}
	return string(object), nil
}

// exitNoLogin is the client's exit code if it cannot log in.
const exitNoLogin = 41

// httpStatus matches the status in an error of the API that the client quotes.
var httpStatus = regexp.MustCompile(`"code\\?":\s*([45]\d\d)\b`)

// explain returns the error for a run that failed.
func explain(failure error, stdout, stderr []byte) error {
	const login = `run "gemini" to log in, or check its key`
	r := lastResult(slices.Concat(stdout, []byte("\n"), stderr))
	message, status := cmp.Or(r.Error.Message, string(stderr)), r.Error.Code
	if match := httpStatus.FindStringSubmatch(message); match != nil {
		status, _ = strconv.Atoi(match[1])
	}
	exit, exited := errors.AsType[*exec.ExitError](failure)
	switch {
	case !exited:
		return failure
	case status >= http.StatusBadRequest:
		return model.HTTPError(status, message, login)
	case exit.ExitCode() == exitNoLogin:
		return fmt.Errorf("gemini has no login; %s", login)
	}
	return fmt.Errorf("gemini failed (%w): %s", failure, plain.Clip(plain.Line(message), 500))
}
