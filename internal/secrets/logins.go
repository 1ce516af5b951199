package secrets

import "strings"

// urlRule finds the password in a URL or another address that has one before an "@".
const urlRule = "url-password"

// A passwordOption is how a program takes a password on its command line.
type passwordOption struct {
	program string
	option  string // an expression for all from the program's name to the password
}

// otherArguments may stand between a program and its option, also on continued lines.
const otherArguments = `(?: (?:[^\n\x00]|\\\n)*?)?? `

var passwordOptions = []passwordOption{
	{"curl", otherArguments + `(?:-u|--user|--proxy-user)[ =]?["']?[^\s:"']*:`},
	{"mysql", `\w*` + otherArguments + `-p`},
	{"mariadb", otherArguments + `-p`},
	{"sshpass", ` +-p ?`},
	{"redis-cli", otherArguments + `(?:-a|--pass) `},
	{"docker login", otherArguments + `-p `},
	{"mongosh", otherArguments + `-p `},
	{"sqlcmd", otherArguments + `-P ?`},
	{"requirepass", ` +`},
	{"jdbc:oracle:", `\w+:\w+/`},
}

func addLogins(set *ruleSet) {
	set.add((*scan).findURLPassword, "://")
	set.add((*scan).findDSNPassword, "@tcp(", "@unix(")
	for _, o := range passwordOptions {
		set.add(o.rule(), o.program)
	}
}

func (o passwordOption) rule() rule {
	const reach = 400
	option := lazy("^" + o.option)
	return func(s *scan, at int) int {
		at += len(o.program)
		lead := option().FindString(s.from(at, reach))
		if lead == "" {
			return at
		}
		stops := ""
		if strings.HasSuffix(lead, "/") {
			stops = "@"
		}
		v := s.valueAt(at+len(lead), stops)
		// A plain word may be the rest of another option, as in "mysql -protocol".
		isSure := v.quote != "" || stops != "" || strings.HasSuffix(lead, ":")
		if isPassword(v.text) && (isSure || looksLikePassword(v.text)) && !portMapping().MatchString(v.text) {
			return s.reportValue(v, passwordRule)
		}
		return at
	}
}

var (
	portMapping = lazy(`^\d+:\d+$`)
	// afterHost matches a port and the start of a path, which look like a password if an "@" comes later.
	afterHost = lazy(`^(?:\d{1,5}|(?i:port))(?:[/?,;)\]|]|#[a-z/])`)
	// pastLogin matches what no password reaches beyond: a query, another URL, or an image's digest.
	pastLogin = lazy(`\?\w+=|://|@sha256:|\]\(|[,;]\w+=`)
)

// findURLPassword takes all up to the last "@" for the password, since people rarely escape one.
func (s *scan) findURLPassword(at int) int {
	const reach = 2 * longestValue
	start := at + len("://")
	address := s.from(start, reach)
	if end := strings.IndexFunc(address, func(r rune) bool { return endsValue(r) || r == '"' || r == '`' }); end >= 0 {
		address = address[:end]
	}
	user, rest, _ := strings.Cut(address, ":")
	if !strings.Contains(rest, "@") || strings.Contains(user, "/") || strings.HasPrefix(user, "[") && user != Mask {
		return at
	}
	if end := pastLogin().FindStringIndex(rest); end != nil {
		rest = rest[:end[0]]
	}
	password := rest[:max(0, strings.LastIndexByte(rest, '@'))]
	isPath := afterHost().MatchString(password) || strings.Contains(user, "@") && strings.Contains(password, "/")
	if isPath || password == user || !isPassword(password) {
		return at
	}
	start += len(user) + len(":")
	s.report(start, start+len(password), urlRule, byPrefix)
	return start + len(password)
}

// findDSNPassword finds the password in user:password@tcp(host), the address of Go's MySQL driver.
func (s *scan) findDSNPassword(at int) int {
	login := s.text[max(0, at-longestValue):at]
	login = login[strings.LastIndexAny(login, " \t\n\"'`")+1:]
	if _, afterScheme, ok := strings.Cut(login, "://"); ok {
		login = afterScheme
	}
	if user, password, _ := strings.Cut(login, ":"); password != user && isPassword(password) {
		s.report(at-len(password), at, urlRule, byPrefix)
	}
	return at
}
