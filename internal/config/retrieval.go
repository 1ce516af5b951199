package config

import "daybook/events"

// maxContextChars is the most that a host passes on whole. Past it, the model gets only a file's path.
const maxContextChars = 10_000

// maxJudgeSeconds keeps the prompt hook within the timeout that the plugin gives it.
const maxJudgeSeconds = 20

// Retrieval is the settings of recall.
type Retrieval struct {
	Enabled    bool
	MaxInject  int
	OutputMode OutputMode
	// ConfidenceFloor is the best score under which no memory is labelled "high".
	ConfidenceFloor float64

	// Announce shows the user one line that names the memories which came in full.
	Announce bool
	// StopCommands lets a firm rule stop a shell command that it names, once in a context.
	StopCommands bool

	Prompts, Briefing, Files, Failures, Subagents, Commands Moment

	Judge Judge
}

// An OutputMode says how much of a weaker match is shown.
type OutputMode string

// Auto shows a sure match in full and any other as one line. Legacy shows every match in full. Tiered shows
// only the title of a medium one, and omits a low one.
const (
	OutputAuto   OutputMode = "auto"
	OutputLegacy OutputMode = "legacy"
	OutputTiered OutputMode = "tiered"
)

// A Moment is the settings of one occasion for recall, such as a prompt or a failed command.
type Moment struct {
	Enabled  bool
	MaxChars int
}

// Judge is the settings of the model that may choose among the memories for a prompt.
type Judge struct {
	Enabled      bool
	Model        string
	Seconds      float64 // for all of a prompt's calls together
	PoolSize     int
	FallbackTopK int
	Conversation bool // whether it is shown the last ContextTurns messages
	ContextTurns int
}

func (c *Config) retrievalKeys() []key {
	r, j := &c.Retrieval, &c.Retrieval.Judge
	keys := []key{
		toggle("retrieval.enabled", &r.Enabled, true),
		whole("retrieval.max_inject", &r.MaxInject, 3, 0, 20).offIs("0"),
		choice("retrieval.output_mode", &r.OutputMode, OutputAuto, OutputLegacy, OutputTiered),
		define("retrieval.confidence_abs_floor", &r.ConfidenceFloor, 0, "a number of at least 0",
			func(n *float64) bool { return 0 <= *n }),
		toggle("retrieval.announce", &r.Announce, true),
		toggle("retrieval.commands.stop", &r.StopCommands, true),
		ignored("retrieval.match_strategy", `"fts5_bm25"`, "there is one ranking"),
		ignored("retrieval.cluster_detection_enabled", `false`, "it never had an effect"),

		toggle("retrieval.judge.enabled", &j.Enabled, false).onlyOff(),
		text("retrieval.judge.model", &j.Model, "claude-haiku-4-5-20251001", 100).userOnly(),
		number("retrieval.judge.timeout_per_call", &j.Seconds, 3, 0.1, maxJudgeSeconds).lowerOnly(),
		whole("retrieval.judge.candidate_pool_size", &j.PoolSize, 15, 1, 50).lowerOnly(),
		whole("retrieval.judge.fallback_top_k", &j.FallbackTopK, 2, 0, 20),
		toggle("retrieval.judge.include_conversation_context", &j.Conversation, true),
		whole("retrieval.judge.context_turns", &j.ContextTurns, 5, 0, 20).lowerOnly(),
		ignored("retrieval.judge.dual_verification", `false`, "it never had an effect"),
	}
	moment := func(name string, m *Moment, chars int) {
		keys = append(keys,
			toggle("retrieval."+name+".enabled", &m.Enabled, true),
			whole("retrieval."+name+".max_chars", &m.MaxChars, chars, 500, maxContextChars))
	}
	moment("prompts", &r.Prompts, 9500)
	moment("briefing", &r.Briefing, maxContextChars)
	moment("files", &r.Files, 3000)
	moment("failures", &r.Failures, 3000)
	moment("subagents", &r.Subagents, 3000)
	moment("commands", &r.Commands, 3000)
	return keys
}

// onlyOff lets a project switch something off, but never on.
func (k key) onlyOff() key {
	k.allow = func(_, after string, _ bool) bool { return after == "false" }
	return k
}

// Recalls reports whether recall is switched on for a memory's category.
func (c *Config) Recalls(m *events.Memory) bool {
	return c.Retrieval.Enabled && c.Categories[m.Record.Category].Enabled
}
