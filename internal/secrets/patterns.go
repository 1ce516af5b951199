package secrets

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

const (
	// genericRule finds any value that is assigned to a name such as "token". Everyday words set it off.
	genericRule = "generic-api-key"
	// keyRule finds a private key, which may have been pasted as a list of lines.
	keyRule = "private-key"
	// vaultRule takes "s." and any 24 letters and digits for a token, as in a call of a method.
	vaultRule = "vault-service-token"
)

// gitleaks makes its expressions from these parts, which expect source code.
const (
	namePrefix = `[\w.-]{0,50}?`
	codeEnd    = `(?:[\x60'"\s;]|\\[nr]|$)`
)

const (
	// tokenEnd lets anything follow a token but more of it.
	tokenEnd = `(?:[^a-zA-Z0-9]|$)`
	// valueEnd also rules out what would make a value of no known format part of a path, an address or a call.
	valueEnd = `(?:[^\w/+=@(\[.-]|$)`
)

// forProse rewrites an expression so that any punctuation, Markdown or script may surround a secret. It drops
// what comes before one: startsWord checks that, and an expression that starts with a literal runs far faster.
var forProse = strings.NewReplacer(
	namePrefix, ``,
	`\b(\b`, `(`,
	`(?:^|[\\'"\x60\s>=:(,)])`, ``,
	`(?:$|[\\'"\x60\s<),])`, tokenEnd,
	`(?:[\x60'"\s;]|\\[nr]|$|\b)`, tokenEnd,
	codeEnd, tokenEnd,
	`[a-zA-Z0-9\/\\_-]{10,}`, `[\w-]{10,}`, // the signature of a JWT
	`[\s'"]{0,3}`, `[\s'"\x60*]{0,3}`,
	`|:|=>|`, `|:|：|=>|`,
	`[\x60'"\s=]{0,5}`, `[\x60'"\s=*(“‘«「]{0,5}`,
)

//go:embed tokens.toml
var ownTokens string

// A ruleFile is a list of rules in gitleaks' format.
type ruleFile struct {
	Allowlist allowlist
	Rules     []*pattern
}

// A pattern is a rule that is a regular expression.
type pattern struct {
	ID          string
	Regex       string
	Path        string // the files that it is for
	Keywords    []string
	SecretGroup int
	Entropy     float64
	Allowlists  []*allowlist

	certainty certainty
	named     bool // it finds a value by the name before it
	bounded   bool // its secret starts a word
	compiled  func() *regexp.Regexp
}

// An allowlist holds the exceptions to a pattern.
type allowlist struct {
	RegexTarget string
	Regexes     []string
	StopWords   []string

	once     sync.Once
	compiled []*regexp.Regexp
}

func readRules(source string) *ruleFile {
	file := new(ruleFile)
	if err := toml.Unmarshal([]byte(source), file); err != nil {
		panic(fmt.Sprintf("secrets: the built-in rules do not load: %v", err))
	}
	return file
}

// addPatterns adds gitleaks' rules and our own. It leaves out those for certain files, and those for curl,
// which read to the end of the line for each match. addLogins and addAssignments cover curl.
func addPatterns(set *ruleSet) {
	theirs := readRules(gitleaks.DefaultConfig)
	for _, p := range theirs.Rules {
		if p.Path == "" && !strings.HasPrefix(p.ID, "curl-") {
			p.Allowlists = append(p.Allowlists, &theirs.Allowlist)
			set.add(p.rule(byFormat), p.Keywords...)
		}
	}
	for _, p := range readRules(ownTokens).Rules {
		set.add(p.rule(byPrefix), p.Keywords...)
	}
}

// rule prepares the pattern. It is compiled when a text first needs it, since all of them together would
// hold megabytes in every idle service.
func (p *pattern) rule(c certainty) rule {
	p.certainty, p.named = c, strings.Contains(p.Regex, namePrefix)
	p.bounded = strings.HasPrefix(strings.TrimPrefix(p.Regex, "(?i)"), `\b`)
	p.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(p.expression()) })
	switch {
	case p.ID == genericRule:
		p.certainty = byContext
		return p.matchAtKeyword
	case p.named, p.ID == keyRule:
		return p.matchText
	}
	return p.matchWords
}

func (p *pattern) expression() string {
	if p.ID == genericRule {
		return "^" + forProse.Replace(strings.Replace(p.Regex, codeEnd, valueEnd, 1))
	}
	expression := forProse.Replace(p.Regex)
	if p.bounded {
		expression = strings.Replace(expression, `\b`, "", 1)
	}
	// To \b, Markdown's underscore is part of a word.
	if token, ok := strings.CutSuffix(expression, `\b`); ok {
		return "(" + token + ")" + tokenEnd
	}
	return strings.ReplaceAll(expression, `\b)`, `_?\b)`)
}

func (p *pattern) matchAtKeyword(s *scan, at int) int {
	const reach, nameAndOperator = 256, 40
	if !strings.ContainsAny(s.from(at, nameAndOperator), "=>:|,：") {
		return at
	}
	return p.matchFirst(s, at, min(len(s.text), at+reach), at)
}

func (p *pattern) matchText(s *scan, _ int) int {
	p.matchAll(s, 0, len(s.text))
	return len(s.text)
}

func (p *pattern) matchWords(s *scan, _ int) int {
	for _, word := range s.words() {
		p.matchAll(s, word[0], word[1])
	}
	return len(s.text)
}

func (p *pattern) matchAll(s *scan, from, to int) {
	for from < to {
		from = p.matchFirst(s, from, to, to)
	}
}

// matchFirst judges the first match between two offsets, and returns where to go on. That is otherwise,
// if there is no match.
func (p *pattern) matchFirst(s *scan, from, to, otherwise int) int {
	groups := p.compiled().FindStringSubmatchIndex(s.text[from:to])
	if groups == nil {
		return otherwise
	}
	start, end := p.secretIn(groups)
	match, start, end := from+groups[0], from+start, from+end
	if p.bounded && !s.startsWord(match) {
		return s.endOfWord(match + 1)
	}
	if p.ID != keyRule {
		end = s.endOfToken(start, end)
	}
	if !p.accepts(s, match, start, end) {
		if p.named {
			return start // the value may be the next name
		}
		return max(end, start+1)
	}
	s.report(start, end, p.ID, p.certainty)
	return end
}

// secretIn returns the part of a match that is the secret: the group that the rule names, or else its first group.
// A group that is only a small piece of a token does not count, and then the secret is all of the match.
func (p *pattern) secretIn(groups []int) (start, end int) {
	if p.SecretGroup > 0 {
		return groups[2*p.SecretGroup], groups[2*p.SecretGroup+1]
	}
	for i := 2; i < len(groups); i += 2 {
		start, end = groups[i], groups[i+1]
		isPart := !p.named && p.certainty == byFormat && 4*(end-start) < groups[1]-groups[0]
		if start < end && !isPart {
			return start, end
		}
	}
	return groups[0], groups[1]
}

func (p *pattern) accepts(s *scan, match, start, end int) bool {
	secret := s.text[start:end]
	switch {
	case secret == "", entropy(secret) <= p.Entropy:
		return false
	case p.certainty == byPrefix && !looksRandom(secret), p.ID == vaultRule && readsAsWords(secret):
		return false
	case p.named && match < start && isLookAlike(s.nameOf(match, start), secret):
		return false
	case !p.named && isCommit(secret):
		return false
	}
	withName := s.text[s.startOfName(match):end]
	return !slices.ContainsFunc(p.Allowlists, func(a *allowlist) bool { return a.allows(secret, withName) })
}

// allows takes the match for the line that some exceptions ask for, because a line may be the whole text.
func (a *allowlist) allows(secret, match string) bool {
	lower := lowerASCII(secret)
	if slices.ContainsFunc(a.StopWords, func(word string) bool { return strings.Contains(lower, word) }) {
		return true
	}
	a.once.Do(func() {
		for _, expression := range a.Regexes {
			a.compiled = append(a.compiled, regexp.MustCompile(expression))
		}
	})
	target := secret
	if a.RegexTarget != "" {
		target = match
	}
	return slices.ContainsFunc(a.compiled, func(r *regexp.Regexp) bool { return r.MatchString(target) })
}
