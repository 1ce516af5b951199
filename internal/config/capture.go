package config

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/project"
)

// A Mode says what becomes of a conversation.
type Mode string

// The modes of capture.
const (
	ModeBackground Mode = "background" // drafts are saved
	ModeReview     Mode = "review"     // every draft is held
	ModeInline     Mode = "inline"     // the agent is asked to save
	ModeOff        Mode = "off"
)

// The drafters.
const (
	DrafterAuto    = "auto"   // host where its client is on PATH, else extract
	DrafterHost    = "host"   // the client of the host that the conversation came from
	drafterHostOld = "claude" // the first release's word for the same
	DrafterAPI     = "api"
	DrafterExtract = "extract"
)

// Capture is the settings of automatic capture.
type Capture struct {
	Mode           Mode
	Triage         bool // claude-memory's switch; false is ModeOff
	Unattended     bool
	StoredLogin    bool // the client's stored login may stand in for one that daybook cannot see
	Cues           bool // a model writes the cues that memories lack
	Drafter        string
	Model          string
	Verify         bool
	VerifyModel    string
	TimeoutSeconds int
	DailyCalls     int
	DailyUSD       float64
}

// Effective returns the mode in force.
func (c Capture) Effective() Mode {
	if !c.Triage {
		return ModeOff
	}
	return c.Mode
}

// Model is the way to Anthropic's API.
type Model struct {
	KeyFile string
	BaseURL string
}

// Captures reports whether memories of the category are drawn from conversations.
func (c *Category) Captures() bool { return c.Enabled && c.AutoCapture }

// defaultThreshold is the triage score at which a category fires, unless thresholds has another.
const defaultThreshold = 0.4

var thresholds = map[events.Category]float64{
	events.CategoryRunbook: 0.5, events.CategoryConstraint: 0.45, events.CategorySessionSummary: 0.6,
}

func (c *Config) captureKeys() []key {
	const oneCall = "one call drafts all categories, with triage.parallel.default_model"
	p := &c.Capture
	mode := choice("capture.mode", &p.Mode, ModeBackground, ModeReview, ModeInline, ModeOff)
	mode.allow = func(before, after string, userSet bool) bool {
		return !userSet || before == `"background"` || after == `"off"`
	}
	drafter := choice("capture.drafter", &p.Drafter, DrafterAuto, DrafterHost, drafterHostOld, DrafterAPI, DrafterExtract)
	drafter.allow = func(_, after string, userSet bool) bool { return after == `"extract"` || !userSet && after != `"api"` }
	keys := []key{
		mode, drafter,
		toggle("capture.unattended", &p.Unattended, false).onlyOff(),
		toggle("capture.stored_login", &p.StoredLogin, false).userOnly(),
		toggle("capture.cues", &p.Cues, true).onlyOff(),
		whole("capture.timeout_seconds", &p.TimeoutSeconds, 120, 1, 600).lowerOnly(),
		whole("capture.daily_calls", &p.DailyCalls, 40, 0, unbounded).lowerOnly(),
		number("capture.daily_usd", &p.DailyUSD, 1, 0, 1000).lowerOnly(),
		define("model.api_key_file", &c.Model.KeyFile, filepath.Join(filepath.Dir(project.UserConfig()), "api-key"),
			"an absolute path", func(path *string) bool { return filepath.IsAbs(*path) }).userOnly(),
		define("model.base_url", &c.Model.BaseURL, "https://api.anthropic.com", "an http or https URL", isURL).userOnly(),
		toggle("triage.enabled", &p.Triage, true),
		ignored("triage.max_messages", `50`, "triage reads every new message"),
		ignored("triage.parallel.enabled", `true`, oneCall),
		toggle("triage.parallel.verification_enabled", &p.Verify, false).onlyOff(),
		modelSize("triage.parallel.default_model", &p.Model, "haiku"),
		modelSize("triage.parallel.verification_model", &p.VerifyModel, "sonnet"),
	}
	for _, name := range events.Categories() {
		category, model := c.Categories[name], `"haiku"`
		if name == events.CategoryDecision || name == events.CategoryConstraint {
			model = `"sonnet"`
		}
		keys = append(keys,
			toggle("categories."+string(name)+".auto_capture", &category.AutoCapture, true),
			text("categories."+string(name)+".description", &category.Description, "", 500),
			number("triage.thresholds."+string(name), &category.Threshold, cmp.Or(thresholds[name], defaultThreshold), 0, 1),
			ignored("triage.parallel.category_models."+string(name), model, oneCall),
		)
	}
	return keys
}

// modelSize is a choice of model that a project may only make cheaper.
func modelSize(name string, p *string, initial string) key {
	sizes := []string{"haiku", "sonnet", "opus"}
	k := choice(name, p, sizes...)
	k.reset = func() { *p = initial }
	rank := func(value string) int { return slices.Index(sizes, strings.Trim(value, `"`)) }
	k.allow = func(before, after string, _ bool) bool { return rank(after) < rank(before) }
	return k
}

func isURL(s *string) bool {
	u, err := url.Parse(*s)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != ""
}
