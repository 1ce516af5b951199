package drafter

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"daybook/internal/lib/clock"
	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

// A result is what the client prints at the end of a call.
type result struct {
	Failed     bool                `json:"is_error"`
	Subtype    string              `json:"subtype"`
	Status     int                 `json:"api_error_status"`
	Problem    string              `json:"api_error"`
	StopReason string              `json:"stop_reason"`
	Text       string              `json:"result"`
	Output     *json.RawMessage    `json:"structured_output"`
	USD        float64             `json:"total_cost_usd"`
	Models     map[string]struct{} `json:"modelUsage"`
}

// answer trusts neither the exit code nor the subtype: both can claim success for a failure.
func (r result) answer(asked string) (model.Answer, error) {
	a := model.Answer{Model: asked, USD: max(0, r.USD)}
	for name := range r.Models {
		if strings.Contains(name, asked) {
			a.Model = name
		}
	}
	switch reset := resetTime(r.Text, clock.Now()); {
	case r.Status == http.StatusTooManyRequests && !reset.IsZero():
		return a, &model.LimitError{Reset: reset}
	case r.Status != 0:
		return a, model.HTTPError(r.Status, r.Text, "log in to Claude Code again")
	case !r.Failed && r.Output != nil:
		a.Text = string(*r.Output)
		return a, nil
	case r.Problem == "max_output_tokens":
		return a, model.ErrCut
	case model.Stopped(r.StopReason) != nil:
		return a, model.Stopped(r.StopReason)
	case r.Failed:
		return a, fmt.Errorf("claude failed: %s", plain.Line(cmp.Or(r.Text, r.Subtype)))
	}
	return a, model.ErrProse
}

// resets matches the end of a message about a subscription's limit, such as "resets 7:40am (Europe/Berlin)",
// "resets Dec 31, 11am (UTC)" or "resets Jan 2, 2027, 6:30pm (UTC)".
var resets = regexp.MustCompile(`(?i)resets? (?:at )?(?:([a-z]{3} \d{1,2})(?:, (\d{4}))?(?:,| at) )?(\d{1,2})(:\d\d)? ?([ap]m)(?: \(([^)]+)\))?`)

// resetTime returns when the limit that a message reports is lifted, or the zero time.
func resetTime(message string, now time.Time) time.Time {
	match := resets.FindStringSubmatch(plain.Line(message))
	if match == nil {
		return time.Time{}
	}
	day, year, timeOfDay := match[1], match[2], match[3]+cmp.Or(match[4], ":00")+strings.ToLower(match[5])
	zone, err := time.LoadLocation(cmp.Or(match[6], "Local"))
	if err != nil { // this system has no list of zones, and the client names the local one
		zone = time.Local
	}
	now = now.In(zone)
	at, err := time.ParseInLocation("Jan 2 2006 3:04pm", cmp.Or(day, now.Format("Jan 2"))+" "+cmp.Or(year, now.Format("2006"))+" "+timeOfDay, zone)
	switch {
	case err != nil:
		return time.Time{}
	case day == "" && now.Sub(at) > time.Minute: // the message leaves out the seconds
		return at.AddDate(0, 0, 1)
	case year == "" && now.Sub(at) > 24*time.Hour:
		return at.AddDate(1, 0, 0)
	}
	return at
}
