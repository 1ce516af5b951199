package host

import (
	"hash/fnv"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// unguessable reports whether a secret is taken to be made by a machine. A passphrase or a header is worded by a
// person, so even a checksum of a long one would help to guess it.
func unguessable(name, value string) bool {
	const shortest = 24
	return len(value) >= shortest && !strings.Contains(name, "PASS") && !strings.Contains(name, "HEADERS")
}

// Fingerprint returns a number for the variables that choose an account, and whether there are any, so that it is not the
// client's stored login. The number is stored. So of a URL only the host goes into it, of an unguessable
// secret a checksum of 16 bits, which is far too little to recover it, and of any other secret only the name.
func (l Login) Fingerprint() (fingerprint uint32, gateway bool) {
	var parts []string
	for _, variable := range l {
		switch name, value, _ := strings.Cut(variable, "="); {
		case strings.HasSuffix(name, "_URL"):
			parts = append(parts, name+"="+hostOf(value))
		case !SecretName(name):
			parts = append(parts, variable)
		case unguessable(name, value):
			parts = append(parts, name+"="+strconv.Itoa(int(checksum(value)>>16)))
		default:
			parts = append(parts, name)
		}
	}
	if len(parts) == 0 {
		return 0, false
	}
	slices.Sort(parts)
	return checksum(strings.Join(parts, "\x00")), true
}

// Distinct reports whether a login's fingerprint tells it from those of other accounts. It does not if a secret
// is left out of it, or if the login has none and its URL says more than the host.
func (l Login) Distinct() bool {
	keyed, partial := false, false
	for _, variable := range l {
		switch name, value, _ := strings.Cut(variable, "="); {
		case strings.HasSuffix(name, "_URL"):
			_, rest, _ := strings.Cut(value, "://")
			partial = partial || strings.TrimSuffix(rest, "/") != hostOf(value)
		case !SecretName(name):
		case !unguessable(name, value):
			return false
		default:
			keyed = true
		}
	}
	return keyed || !partial
}

func hostOf(endpoint string) string {
	u, err := url.Parse(endpoint)
	if err != nil {
		return ""
	}
	return u.Host
}

func checksum(text string) uint32 {
	h := fnv.New32a()
	h.Write([]byte(text))
	return h.Sum32()
}
