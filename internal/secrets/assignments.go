package secrets

import "strings"

// The rules that find a value by the name before it.
const (
	passwordRule = "password"
	headerRule   = "authorization-header"
)

// tokenStops end a token that has no quotes. A password may hold any of them.
const tokenStops = ",;&|<>()[]{}"

var (
	passwordNames = []string{
		"password", "passwd", "passphrase", "passcode", "pwd", "_pw", "passwort", "kennwort", "mot de passe", "contraseña", "senha",
		"пароль", "Пароль", "密码", "密碼", "パスワード", "비밀번호", "identified by",
	}
	tokenNames = []string{
		"secret", "token", "apikey", "api key", "_key", "-key", "secret key", "access key", "accesskey", "accountkey", "secretkey",
		"privatekey", "_auth", "&sig", "?sig", "密钥", "令牌", "トークン", "キー",
	}
)

// operator matches what stands between a name and its value. Its group is the sign, if there is one.
var operator = lazy(`^` + nameEnd + `(?:(?:` + qualifier + `)??(?:` + sign + `|` + verb + `)|>| +\|| )(?:[ \t]*\*\*)?[ \t]*`)

const (
	nameEnd   = `(?i:[_-]?\d|[_-](?:prod|production|staging|dev|test|local|live|base|admin|root|app|db|r[ow]|old|new))?[\\"'\x60*\]]{0,3}`
	qualifier = ` (?:for|of|on|to|in)(?: [\w@.'\x60-]+){1,4}?| \([\w -]+\)`
	sign      = `[ \t]*(=>|:=|:-|=|:|：|＝)`
	verb      = ` +(?:(?:is|was)(?: now| still| set to| changed to)?|ist|est|es|to|->|→|—):? | ?[は是为為는] ?`
)

// publicName matches the end of a name whose value is no credential, though it is called a key or a token.
var publicName = lazy(`(?:pub|public|publishable|primary|foreign|cache|partition|sort|idempotency|object|s3|host|gpg|signing|page|next|csrf)[_ -]?$`)

func addAssignments(set *ruleSet) {
	for _, name := range passwordNames {
		set.add(func(s *scan, at int) int { return s.findPassword(at, at+len(name)) }, name)
	}
	for _, name := range tokenNames {
		set.add(func(s *scan, at int) int { return s.findToken(at, at+len(name)) }, name)
	}
	set.add((*scan).findPass, "pass")
	set.add((*scan).findHeader, "authorization", "bearer ")
}

// An assignment is a value, and how firmly it is tied to the name before it.
type assignment struct {
	value
	sign  string // such as "=", or empty if words or a space join them
	tight bool   // it is name=value, as in a shell or a connection string
	bare  bool   // only a space stands between them
}

// assignmentAfter reads what is assigned to the name that ends at an offset.
func (s *scan) assignmentAfter(name int, stops string) (a assignment, ok bool) {
	const reach = 128
	if name == len(s.text) || isLower(s.text[name]) {
		return a, false
	}
	groups := operator().FindStringSubmatch(s.from(name, reach))
	if groups == nil {
		return a, false
	}
	joint := groups[0]
	if strings.HasSuffix(s.before(s.startOfName(name), 2), "${") { // only a default can follow
		stops += "}"
	}
	a = assignment{value: s.valueAt(name+len(joint), stops), sign: groups[1], bare: strings.TrimSpace(joint) == ""}
	a.tight = a.sign == "=" && !strings.Contains(joint, " ") || joint == ">" && strings.HasPrefix(s.text[a.end():], "</")
	// Nothing is assigned in "PASSWORD= NEXT=1", nor in a comparison.
	isEmpty := strings.HasPrefix(joint, "= ") && strings.Contains(a.text, "=") || strings.HasPrefix(a.text, "=")
	return a, a.text != "" && !isEmpty && (a.tight || !strings.HasPrefix(joint, ">"))
}

// isPassword reports whether a value that stands in the place of a password is one.
func isPassword(text string) bool {
	return !noPassword().MatchString(text) && !reference().MatchString(text) && !credentialName().MatchString(text)
}

// takesPassword matches what comes before the word "password" where only a space need follow it.
var takesPassword = lazy(`(?:-|env \w*|login \S+ |user(?:name)?:? \S+ (?:and |with )?|with (?:the )?|use (?:the )?|(?:admin|root|default|db|database) )$`)

// findPassword takes any word for a password where it is plainly assigned. In a sentence, the word has to stand out.
func (s *scan) findPassword(start, end int) int {
	a, ok := s.assignmentAfter(end, "")
	if !ok {
		return start
	}
	isString := a.quote != "" && a.quote != "`"
	// SQL has PASSWORD 'x', but a sentence may go on with anything: the password "reset" page, the password is "hashed".
	isWord := !a.bare && !strings.Contains(a.text, " ") && !strings.HasSuffix(a.text, "ed")
	plain := a.tight || s.isSetting(start, a) || isString && (a.sign != "" || isWord || a.quote == "'" && isUpper(s.text[start]))
	if a.bare && a.quote == "" && !strings.ContainsAny(a.text, "0123456789") {
		return start
	}
	switch {
	case !plain && !looksLikePassword(a.text), !isPassword(a.text):
		return start
	case !plain && a.bare && a.quote == "" && isLookAlike("", a.text) && !takesPassword().MatchString(s.before(start, 48)):
		return start
	}
	return s.reportValue(a.value, passwordRule)
}

// isSetting reports whether an assignment is a line of settings, such as "password = x" or "DB_PASSWORD: x".
func (s *scan) isSetting(name int, a assignment) bool {
	isVariable := s.before(name, 1) == "_" && isUpper(s.text[name])
	return (a.sign == "=" || a.sign == ":" && isVariable) && strings.Trim(s.from(a.end(), 1), ";\r\n") == ""
}

// findPass finds a password that is called "pass", which is also an everyday word.
func (s *scan) findPass(at int) int {
	end := at + len("pass")
	before := s.before(at, 2)
	switch next := s.from(end, 1); {
	case next == "", !strings.ContainsAny(next, `=:"'`) && s.from(end, 2) != " =":
		return at
	case strings.HasSuffix(before, "_"), s.text[at:end] == "PASS" && next == "=" && !strings.HasSuffix(before, "by"):
		return s.findPassword(at, end)
	case !s.startsWord(at), next == ":" && len(before) == 2 && isLower(before[0]) && before[1] == ' ':
		return at
	}
	if a, ok := s.assignmentAfter(end, ""); ok && s.text[at:end] != "PASS" && looksLikePassword(a.text) && isPassword(a.text) {
		return s.reportValue(a.value, passwordRule)
	}
	return at
}

// findToken finds a random value of any alphabet, after a name such as "token".
func (s *scan) findToken(start, end int) int {
	const shortest, shortestInProse = 10, 16
	a, ok := s.assignmentAfter(end, tokenStops)
	if !ok {
		return start
	}
	if a.quote == "" {
		a.text = strings.TrimRight(a.text, "!*")
	}
	name := s.lower[s.startOfName(start):end]
	// People choose a "secret" as they do a password, but one with a hyphen or a slash is usually the name of one.
	isChosen := strings.HasSuffix(name, "secret") && (looksLikePassword(a.text) || s.text[start:end] == "SECRET")
	switch {
	case a.tight && isChosen && isPassword(a.text) && !strings.ContainsAny(a.text, "-/"):
	case len(a.text) < shortest, a.sign == "" && (len(a.text) < shortestInProse || a.bare && isCommit(a.text)):
		return start
	case strings.Contains(a.text, " "), !looksRandom(a.text), isLookAlike(name, a.text), jargon().MatchString(a.text):
		return start
	case publicName().MatchString(s.before(start, 16)):
		return start
	}
	return s.reportValue(a.value, genericRule)
}

// scheme matches the start of an Authorization header, up to its credential. Its groups are the name and the scheme.
var scheme = lazy(`^(?:(authorization)[\\"'\x60*\]]{0,3} ?(?:[:=,：]|=>)[ \\"'\x60*]{0,5}(?:(bearer|basic|token|bot|api-?key|negotiate) +)?|bearer +)`)

func (s *scan) findHeader(at int) int {
	const reach, shortest, shortestAlone = 48, 6, 16
	groups := scheme().FindStringSubmatch(s.lower[at:min(len(s.lower), at+reach)])
	if groups == nil {
		return at
	}
	v := s.valueAt(at+len(groups[0]), tokenStops+"*!")
	// With both the header's name and a scheme, a credential need not be long or random.
	certain := groups[2] != ""
	switch {
	case len(v.text) < shortest, strings.Contains(v.text, " "), !isPassword(v.text):
		return at
	case certain && (looksLikePassword(v.text) || looksRandom(v.text) || len(v.text) >= shortestAlone && !readsAsWords(v.text)):
	case len(v.text) < shortestAlone, !looksRandom(v.text), groups[1] != "" && isLookAlike(groups[1], v.text):
		return at
	}
	return s.reportValue(v, headerRule)
}
