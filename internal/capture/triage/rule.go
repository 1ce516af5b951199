package triage

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// command matches "never commit …" and its kin. Its groups are the rule, and the rule's verb.
	command = regexp.MustCompile(`(?i)^(?:(?:remember|make sure|be sure)(?: to| that you| you|,)? )?` +
		`((?:in this (?:repo|repository|project|codebase),? )?(?:(?:you|we) (?:should|must) |please )?` +
		`(?:always|never(?:,? ever)?|(?:don['’]?t|do not) ever),? ([a-z-]+) \S.*)`)
	// custom matches "we never deploy …". Most verbs after "we never" describe what code does, so only these count.
	custom = regexp.MustCompile(`(?i)^(?:in this (?:repo|repository|project|codebase),? )?we (?:always|never) ` +
		`(?:use|commit|push|force-push|merge|rebase|squash|deploy|release|ship|sign|review|prefer) \S|^i (?:always |generally )prefer \S+ \S`)
	// forever matches "do not push to main, ever".
	forever = regexp.MustCompile(`(?i)^(?:don['’]?t|do not) \S.*[,.–—-] ?ever[.!]*$`)
	// passing matches what ties a sentence to the moment, or to something that only the conversation shows.
	passing = regexp.MustCompile(`(?i)\b(?:here|for now|right now|today|yet|this time|th(?:is|ese|ose)|(?:do|use|say|touch|change) (?:that|it|them)|i think|maybe)\b|(?:\.\.\.|…)$`)
	place   = regexp.MustCompile(`(?i)\bthis (?:repo|repository|project|codebase)\b`)
	heading = regexp.MustCompile(`(?m)^#{1,6} +(\S.*)`)
	// inflected matches the forms of a verb that give no order: "always fails", "never tried".
	inflected = regexp.MustCompile(`[^su]s$|[^e]ed$|..[^r]ing$`)
)

// noOrders are the other words after "always" or "never" that make a remark and not a rule.
var noOrders = strings.Fields(`mind seen saw heard had got gotten been was were did done said told thought knew known ran went
	gone made meant found felt sent came took gave wrote built understood forgot the a an this that it in on at to with for when if
	again before once more too so very good nice happy glad fun true false null nil empty zero one same and or but i we you`)

// plainRule returns the rule that a sentence lays down with "always" or "never", or "".
func plainRule(sentence string) string {
	const longest = 240
	if len(sentence) > longest || passing.MatchString(place.ReplaceAllString(sentence, "")) {
		return ""
	}
	if custom.MatchString(sentence) || forever.MatchString(sentence) {
		return sentence
	}
	match := command.FindStringSubmatch(sentence)
	if match == nil {
		return ""
	}
	if verb := strings.ToLower(match[2]); inflected.MatchString(verb) || slices.Contains(noOrders, verb) {
		return ""
	}
	return match[1]
}

// pasted reports whether a message is a document, such as a plan or a log, and not something that a person typed.
func pasted(text string) bool {
	const longestTyped = 1500
	return len(text) > longestTyped || heading.MatchString(text)
}
