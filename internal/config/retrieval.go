package config

// Retrieval is the settings of recall.
type Retrieval struct {
	Enabled   bool
	MaxInject int
}

func (c *Config) retrievalKeys() []key {
	r := &c.Retrieval
	const noJudge = "recall asks no model"
	return []key{
		toggle("retrieval.enabled", &r.Enabled, true),
		whole("retrieval.max_inject", &r.MaxInject, 3, 0, 20).offIs("0"),
		ignored("retrieval.match_strategy", `"fts5_bm25"`, "there is one ranking, BM25"),
		ignored("retrieval.cluster_detection_enabled", `false`, "it never had an effect"),
		ignored("retrieval.confidence_abs_floor", `0`, "recall has its own gate"),
		ignored("retrieval.output_mode", `"legacy"`, "there is one output format"),
		ignored("retrieval.judge.enabled", `false`, noJudge),
		ignored("retrieval.judge.model", `"claude-haiku-4-5-20251001"`, noJudge),
		ignored("retrieval.judge.timeout_per_call", `3`, noJudge),
		ignored("retrieval.judge.candidate_pool_size", `15`, noJudge),
		ignored("retrieval.judge.fallback_top_k", `2`, noJudge),
		ignored("retrieval.judge.include_conversation_context", `true`, noJudge),
		ignored("retrieval.judge.context_turns", `5`, noJudge),
		ignored("retrieval.judge.dual_verification", `false`, "it never had an effect"),
	}
}
