package events

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"daybook/internal/lib/plain"
)

// indexSyntax matches what index.md and claude-memory's readers would take for their own markup.
var indexSyntax = regexp.MustCompile(`(?i)#tags:|\[\s*confidence\s*:[^\]]*\]`)

// IndexText returns s as it may stand in a line of index.md.
func IndexText(s string) string {
	for {
		next := plain.Line(s)
		if strings.ContainsAny(next, "#[") {
			next = indexSyntax.ReplaceAllString(next, "")
		}
		if next = strings.ReplaceAll(next, " -> ", " - "); next == s {
			return s
		}
		s = next
	}
}

// IndexTag is IndexText for a tag, which also may not hold the separator.
func IndexTag(tag string) string {
	return IndexText(strings.ReplaceAll(strings.ReplaceAll(tag, ",", " "), " -> ", " "))
}

// Tidy puts the id, title and tags of a new record into their standard form, and checks what parsing
// left open. It is a step of its own so that secrets can be redacted first, while they are whole.
func (r *Record) Tidy() error {
	if err := errors.Join(r.tidyID(), r.tidyTitle(), r.tidyTags(), r.CheckTimes()); err != nil {
		return err
	}
	if len(r.withoutBookkeeping().JSON()) > MaxRecordBytes {
		return ErrTooLarge
	}
	return r.checkSize()
}

func (r *Record) tidyTitle() error {
	r.Title = IndexText(r.Title)
	if r.Title == "" {
		return &FieldError{"title", "should not be empty"}
	}
	return checkTitle(r.Title)
}

func (r *Record) tidyTags() error {
	r.Tags = tagSet(r.Tags)
	return checkTags(r.Tags)
}

// tagSet returns the tags tidied, sorted and without repeats. The schema requires at least one.
func tagSet(tags []string) []string {
	var set []string
	for _, tag := range tags {
		if tag = IndexTag(strings.ToLower(tag)); tag != "" && tag != untagged {
			set = append(set, tag)
		}
	}
	if len(set) == 0 {
		return []string{untagged}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

func (r *Record) tidyID() error {
	if strings.ContainsAny(r.ID, `/\`) || strings.Contains(r.ID, "..") {
		return &FieldError{"id", "should be a name of a-z, 0-9 and hyphens, not a path"}
	}
	r.ID = slugify(r.ID)
	return nil
}

// IsSlug reports whether s can be a memory's id, and so a file's name.
func IsSlug(s string) bool {
	return s != "" && len(s) <= maxSlug && s[0] != '-' && s[len(s)-1] != '-' &&
		!strings.ContainsFunc(s, func(r rune) bool { return r != '-' && !slugRune(r) })
}

func slugRune(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' }

func slugify(s string) string {
	ascii := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s))
	words := strings.FieldsFunc(ascii, func(r rune) bool { return !slugRune(r) })
	return cutSlug(strings.Join(words, "-"), maxSlug)
}

func cutSlug(slug string, n int) string { return strings.TrimRight(slug[:min(n, len(slug))], "-") }

// shortSlug is how long an id may be that is made from a title.
const shortSlug = 40

// linkingWords lead on to more, so an id that was cut does not end on one.
var linkingWords = strings.Fields("a about after an and are as at be before between by during for from if in into is its of on or " +
	"so than that the through to under unless until via we when while with without")

// shorten cuts a long slug before its reason, or else after a word.
func shorten(slug string) string {
	if len(slug) > shortSlug {
		slug, _, _ = strings.Cut(slug, "-because-")
	}
	if len(slug) <= shortSlug {
		return slug
	}
	words := strings.Split(slug[:shortSlug+1], "-")
	words = words[:len(words)-1] // The last is cut, or empty.
	for len(words) > 1 && slices.Contains(linkingWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return cmp.Or(strings.Join(words, "-"), slug[:shortSlug])
}

// Slug returns the nth choice of id for a new memory, counting from 1. It is the record's own id, or else the first
// words of its title. A title without Latin letters or digits is named after its category and its hash.
func (r *Record) Slug(n int) string {
	slug := slugify(r.ID)
	if slug == "" {
		slug = shorten(slugify(r.Title))
	}
	if slug == "" {
		sum := sha256.Sum256([]byte(r.Title))
		slug = slugify(fmt.Sprintf("%s-%x", r.Category, sum[:4]))
	}
	if n == 1 {
		return slug
	}
	suffix := fmt.Sprintf("-%d", n)
	return cutSlug(slug, maxSlug-len(suffix)) + suffix
}

// TitleSlug returns the whole title in the form of an id. The first release gave a memory that id.
func (r *Record) TitleSlug() string {
	return (&Record{Category: r.Category, ID: r.Title, Title: r.Title}).Slug(1)
}

var because = regexp.MustCompile(`(?is)\sbecause\s+(.+)`)

// FromSentence makes a record that says what one sentence says and nothing more. A required text
// that the sentence does not give is Unstated, and a required choice takes its most neutral value.
func FromSentence(category Category, sentence string) (*Record, error) {
	content, err := category.newContent()
	if err != nil {
		return nil, err
	}
	sentence = strings.TrimSpace(strings.ToValidUTF8(sentence, "\uFFFD"))
	title := strings.TrimRight(IndexText(sentence), ".")
	if title == "" {
		return nil, errors.New("there is no text to save")
	}
	reason := Unstated
	if m := because.FindStringSubmatch(sentence); m != nil {
		reason = m[1]
	}
	content.state(sentence, reason)
	return &Record{
		SchemaVersion: schemaVersion, Category: category, Status: StatusActive,
		Title: plain.Clip(title, maxTitle), Tags: []string{untagged}, Content: content,
	}, nil
}
