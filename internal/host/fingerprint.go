package host

import (
	"hash/fnv"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// longSecret is the length from which a secret is taken to be made by a machine, and so cannot be guessed.
const longSecret = 24

// Fingerprint returns a number for the variables that choose an account, and whether there are any, so that it is not the
// client's stored login. The number is stored. So of a URL only the host goes into it, of a long secret a
// checksum of 16 bits, which is far too little to recover it, and of a short secret only the name.
func (l Login) Fingerprint() (fingerprint uint32, gateway bool) {
	var parts []string
	for _, variable := range l {
		switch name, value, _ := strings.Cut(variable, "="); {
		case strings.HasSuffix(name, "_URL"):
			parts = append(parts, name+"="+hostOf(value))
		case !SecretName(name):
			parts = append(parts, variable)
		case len(value) >= longSecret:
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

// Distinct reports whether a login's fingerprint tells it from those of other accounts. With a short secret it does not.
func (l Login) Distinct() bool {
	return !slices.ContainsFunc(l, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return SecretName(name) && len(value) < longSecret
	})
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
