package markdown

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

var (
	frontMatter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\A\n*(?:---|\+\+\+)\n((?:.*?\n)??)(?:---|\.\.\.|\+\+\+)(?:\n|\z)`)
	})
	frontKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^["']?([\pL_][\pL\pN_. -]{0,40}?)["']?\s*(?:[:：]| =)\s*(.*)$`)
	})
)

// proseKeys hold sentences, in which a "#" starts no comment.
var proseKeys = []string{"name", "title", "description"}

// readFront fills in Front, and returns the text after the front matter.
//
// People and models write it without YAML's rules in mind, so a value is the rest of its line, even with
// a colon, a backtick or "#12" in it. YAML only reads the values that use its quotes, lists or blocks.
func (d *Document) readFront(text string) (body string) {
	m := frontMatter().FindStringSubmatch(text)
	if m == nil {
		return text
	}
	lines := strings.Split(m[1], "\n")
	first := slices.IndexFunc(lines, func(line string) bool { return line != "" && !strings.HasPrefix(line, "#") })
	if first >= 0 && !frontKey().MatchString(strings.TrimSpace(lines[first])) {
		return text // the lines are rules around ordinary text
	} else if first >= 0 {
		d.readEntries("", lines[first:])
	}
	return text[len(m[0]):]
}

// readEntries reads a mapping, whose first line has a key.
func (d *Document) readEntries(prefix string, lines []string) {
	const deepest = 4
	for len(lines) > 0 {
		var below []string
		end := 1
		for ; end < len(lines); end++ {
			line := strings.TrimSpace(lines[end])
			outer := indent(lines[end]) <= indent(lines[0])
			if outer && frontKey().MatchString(line) {
				break
			}
			if comment := outer && strings.HasPrefix(line, "#"); !comment && (line != "" || len(below) > 0) {
				below = append(below, lines[end])
			}
		}
		m := frontKey().FindStringSubmatch(strings.TrimSpace(lines[0]))
		key, value := prefix+strings.ToLower(m[1]), m[2]
		nested := value == "" && len(below) > 0 && frontKey().MatchString(strings.TrimSpace(below[0]))
		if nested && !slices.Contains(proseKeys, key) && strings.Count(key, ".") < deepest {
			d.readEntries(key+".", below)
		} else {
			d.readValue(key, value, below)
		}
		lines = lines[end:]
	}
}

// readValue reads what follows a key on its own line and on those below it.
func (d *Document) readValue(key, value string, below []string) {
	written := strings.Join(append([]string{value}, below...), "\n")
	if strings.IndexAny(strings.TrimSpace(written), `"'[{|>-`) == 0 {
		var entry struct{ Value yaml.Node }
		known := len(d.Front)
		if yaml.Unmarshal([]byte("value: "+written), &entry) == nil {
			d.flatten(key, &entry.Value)
		}
		if len(d.Front) > known {
			return
		}
	}
	value = strings.Join(strings.Fields(written), " ")
	if !slices.Contains(proseKeys, key) {
		value, _, _ = strings.Cut(" "+value, " # ")
	}
	if value = strings.TrimSpace(value); value != "null" && value != "~" {
		d.Front[key] = value
	}
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (d *Document) flatten(key string, n *yaml.Node) {
	switch {
	case n.Kind == yaml.MappingNode:
		for i := 0; i+1 < len(n.Content); i += 2 {
			d.flatten(key+"."+strings.ToLower(n.Content[i].Value), n.Content[i+1])
		}
	case n.Kind == yaml.SequenceNode:
		entries := make([]string, len(n.Content))
		for i, entry := range n.Content {
			entries[i] = entry.Value
		}
		d.Front[key] = strings.Join(entries, ", ")
	case n.Kind == yaml.ScalarNode && n.Tag != "!!null":
		d.Front[key] = strings.TrimSpace(n.Value)
	}
}
