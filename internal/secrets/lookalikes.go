package secrets

import (
	"math"
	"regexp"
	"strings"
	"sync"
)

// lazy compiles an expression when it is first needed, which most commands never do.
func lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func anyOf(expressions ...string) func() *regexp.Regexp { return lazy(strings.Join(expressions, "|")) }

// reference matches a value that only says where the secret is, or that one is to be filled in.
var reference = anyOf(
	`^\$(?:[{(]|(?i:env):|\d$|[A-Z_][A-Z0-9_]*(?:$|[/:.\\-])|[a-z_][A-Za-z_]*(?:$|[.\[-]))`, // a shell's variable
	`^(?:\{\{|#\{|%[({]|%\w+%$|%[a-z]$|@\w+@$|\{[A-Za-z_.]*\}$|\$?<[^>]*$|<.*>$|&lt;)`,      // a template
	`^\$\w*(?i:pass|pwd?|secret|token|key)\w{0,6}$|^![A-Za-z]+$`,                            // a variable with a digit, or a tag in YAML
	`^[A-Za-z_]+(?:\.[A-Za-z_]\w*)+[(\[]`,                                                   // a method
	`^\[(?:[A-Za-z _-]*(?:\]|…|$))|\[REDACTED\]`,
	`^[A-Z][A-Z0-9]*(?:_[A-Z][A-Z0-9]*)+$`,                                             // the name of a variable
	`^[A-Za-z_][A-Za-z_]*(?:(?:\.|::|->)[A-Za-z_]\w*)*[(\[](?:$|[)\]"']|[\w.]+[)\]]$)`, // a call
	`^(?:process\.env|import\.meta|os|env|var|local|data|module|secrets|settings|config|cfg|conf|self|this|args|opts|req|request)\.[A-Za-z_]`,
	`^(?:[a-z][a-z0-9+]*://|(?:arn|vault|env|file|ssm):|(?:~|\.\.?|/[a-z]{2,12}|/Users)/[\w./-]+$)`, // a place
	`^(?i:[x*.•…_#?-]+|(?:your|my|the|some|insert|enter|replace)[ _-][a-z _-]+|your[a-z]+|.*[ _-]here)$`,
	`xxxxx|XXXXX|example|EXAMPLE|(?i:placeholder)|\*\*\*|\.\.\.`,
)

// credentialName matches an identifier or a phrase that speaks of a credential, such as db_password.
var credentialName = anyOf(
	`^(?i:[a-z_ ./-]*[_ ./-](?:pass(?:word|wd)?|pwd?|secret|token|key)(?:[_ ./-][a-z_ ./-]*)?)$`,
	`^(?i:(?:password|secret|token)[_ ./-][a-z_ ./-]*)$`,
	`^[a-z]+(?:[A-Z][a-z]+)*(?:Pass(?:word)?|Pwd|Secret|Token|Key)$`,
)

// noPassword matches the words that stand where a password would: types, states and well-known defaults.
var noPassword = lazy(`^(?i:pass(?:word|wd)?|pwd?|secret|token|change[_-]?(?:me|it)|postgres|mysql|redis|root|admin|guest|user|test|dev|` +
	`true|false|yes|no|on|off|null|nil|none|empty|blank|unset|undefined|required|optional|string|str|text|value|hidden|redacted|masked|todo|.{0,3})$`)

// jargon matches words with a digit or a symbol that a sentence about passwords may well use.
var jargon = anyOf(
	`^(?i:argon2|sha-?\d|md5|pbkdf2|bcrypt|scrypt|scram-|hmac-|base(?:32|64)|utf-?\d|aes-?\d|rsa-?\d|[hre]s256|ed25519|x\.?509|`+
		`1password|oauth2|auth0|2fa|k8s|rfc-?\d|fido2|caching_sha2|varchar)(?i:[a-z0-9_./()-]*)$`,
	`^\d+(?:[+-]\d*-?[a-z-]*|(?i:chars?|characters|bytes?|bits?|days?))$`, // a length or an age
	`^(?:[A-Z]{2,10}-|#)\d{1,5}$`,                                         // a ticket
	`^(?i:min|max)\w*[=:(]`,
	`^[\w.+-]+@[\w-]+\.[a-z]{2,}$`,
)

// release matches a version, an image's tag or a date.
var release = anyOf(
	`^(?:[A-Za-z][A-Za-z0-9./-]*[:@_=-]=?|[v^~])?\d{1,4}\.\d{1,4}(?:$|[._+-][\w.+-]*$|[a-z]{1,5}\d*$)`,
	`^(?:[A-Za-z]+[.-])?20\d\d-?[01]\d-?[0-3]\d(?:$|[T._-])`,
	`^(?:sha|git|main|master|build|rev|commit|sha256|sha512)[:-][0-9a-f]{7,}$`,
)

var (
	hash        = lazy(`^[0-9a-f-]{7,64}$`)
	onlyLetters = lazy(`^[A-Za-z]+$`)
	// resource matches the name of a host, a pod or the like.
	resource = lazy(`^[a-z]{1,15}(?:[.-][a-z0-9]{1,20})+$`)
	// compound matches short words and numbers with separators between them, such as id_ed25519 or TLS_AES_256.
	compound = lazy(`^[A-Za-z]{2,12}\d{0,5}(?:[_./-](?:[a-z]{1,12}\d{0,5}|[A-Z]{1,8}\d{0,5}|\d{1,5}))+$`)
	// changeWord in a name says that its value is a commit, a digest or an id.
	changeWord = lazy(`(?:^|[ _.-])(?:fix(?:e[sd])?|hotfix|bug|commits?|sha\d*|rev|revision|revert(?:ed)?|merged?|hash|digest|checksum|patch|refactor)(?:$|[ _.-])`)
	// namesSecret matches a name whose value is a credential, such as "api token" or "key for staging".
	namesSecret = lazy(`(?:key|token|secret|passw(?:or)?d|credential|creds)(?:[\w.-]*$|s? (?:for|in|of|on|is) )`)
	// namesTopic matches one word that may be followed by anything, such as a commit.
	namesTopic = lazy(`auth|api|access`)
)

// isCommit reports whether text has the form of a whole or abbreviated commit hash.
func isCommit(text string) bool {
	return (len(text) <= 12 || len(text) == 40) && hash().MatchString(text)
}

// isLookAlike reports whether the value after a name is harmless, though it has the form of a token.
func isLookAlike(name, text string) bool {
	if !hash().MatchString(text) {
		// As in "api pod: api-7d9f8b6c5d-x2k4q", the keyword may only be the topic.
		isResource := strings.Contains(name, " ") && !namesSecret().MatchString(name) && resource().MatchString(text)
		return isResource || readsAsWords(text) || release().MatchString(text) || reference().MatchString(text)
	}
	if changeWord().MatchString(name) || release().MatchString(text) {
		return true
	}
	isVendor := !strings.Contains(name, " ") && !namesTopic().MatchString(name)
	return isCommit(text) && !isVendor && !namesSecret().MatchString(name)
}

// looksRandom reports whether text could have come from a generator of tokens.
func looksRandom(text string) bool {
	const leastEntropy = 2.7
	mixed := strings.ContainsAny(text, "0123456789") || strings.ToLower(text) != text && strings.ToUpper(text) != text
	return mixed && entropy(text) > leastEntropy && !readsAsWords(text) && !reference().MatchString(text)
}

// looksLikePassword reports whether text stands out from the words of a sentence.
func looksLikePassword(text string) bool {
	const shortest = 6
	const shortestOfLetters = 10
	unusual := strings.ContainsAny(strings.Trim(text, "!*~"), "0123456789!@#$%^&*+~") ||
		len(text) >= shortestOfLetters && onlyLetters().MatchString(text) && looksRandom(text)
	return len(text) >= shortest && unusual && !strings.Contains(text, " ") && !jargon().MatchString(text) && !release().MatchString(text)
}

// readsAsWords reports whether text is mostly words, as an identifier or a file's name is.
func readsAsWords(text string) bool {
	const mostNumbers = 2
	characters, inWords, numbers := 0, 0, 0
	for i := 0; i < len(text); {
		start := i
		switch i++; {
		case isDigit(text[start]):
			for i < len(text) && isDigit(text[i]) {
				i++
			}
			if start > 0 && isAlnum(text[start-1]) {
				numbers++
			}
		case isAlnum(text[start]):
			for i < len(text) && isLower(text[i]) {
				i++
			}
			// Three letters in the middle of a token are often pronounceable by chance.
			isWhole := start == 0 || !isAlnum(text[start-1])
			if (isWhole || i-start > 3) && isPronounceable(text[start:i]) {
				inWords += i - start
			}
		default:
			continue
		}
		characters += i - start
	}
	return numbers <= mostNumbers && 10*inWords >= 7*characters || compound().MatchString(text)
}

func isPronounceable(letters string) bool {
	const shortest, mostConsonants = 3, 4
	vowels, consonants := 0, 0
	for _, c := range letters {
		consonants++
		if strings.ContainsRune("aeiouyAEIOU", c) {
			vowels, consonants = vowels+1, 0
		}
		if consonants > mostConsonants {
			return false
		}
	}
	return len(letters) >= shortest && 6*vowels >= len(letters)
}

// entropy returns the Shannon entropy of text's bytes, in bits for each.
func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, n := range counts {
		if n > 0 {
			share := float64(n) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
