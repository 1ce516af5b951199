package adr

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/events"
	"daybook/tools/importers/internal/markdown"
)

var months = newVocabulary(map[time.Month]string{
	time.January:   "January, Jan, Januar, Jänner, janvier, janv, enero, ene, janeiro",
	time.February:  "February, Feb, Februar, février, févr, fév, febrero, fevereiro",
	time.March:     "March, Mar, März, mars, marzo, março",
	time.April:     "April, Apr, avril, avr, abril, abr",
	time.May:       "May, Mai, mayo, maio",
	time.June:      "June, Jun, Juni, juin, junio, junho",
	time.July:      "July, Jul, Juli, juillet, juil, julio, julho",
	time.August:    "August, Aug, août, agosto, ago",
	time.September: "September, Sep, Sept, septembre, septiembre, setembro, set",
	time.October:   "October, Oct, Oktober, Okt, octobre, octubre, outubro, out",
	time.November:  "November, Nov, novembre, noviembre, novembro",
	time.December:  "December, Dec, Dezember, Dez, décembre, diciembre, dic, dezembro",
})

const (
	yearFirst  = `(?P<year>(?:19|20)\d\d)\s?[-‑–/._年]\s?(?P<month>\d\d?|\pL{3,9})\s?[-‑–/._月]\s?(?P<day>\d\d?)(?:\s?日)?`
	compact    = `(?P<year>20\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)`
	dayFirst   = `(?P<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?[-\s/](?:of |de )?(?P<month>\pL{3,10})[.,]?[-\s/](?:de )?(?P<year>\d{4})`
	monthFirst = `(?P<month>\pL{3,10})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})`
	withDots   = `(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})`
	eitherWay  = `(?P<one>\d\d?)[-/](?P<other>\d\d?)[-/](?P<year>\d{4}|\d\d)`
)

var (
	someDate     = pattern(`\b(?:` + yearFirst + `|` + compact + `|` + dayFirst + `|` + monthFirst + `|` + withDots + `|` + eitherWay + `)`)
	revision     = pattern(`(?im)^.*\b(?:updat|revis|amend|supersed|deprecat).*$`)
	errAmbiguous = errors.New("leaves in doubt which number is the day; write it as 2026-03-01")
	errNoDay     = errors.New("names no day; write it as 2026-03-01")
)

// withoutDates takes the dates out of a text.
func withoutDates(text string) (rest string, dates []string) {
	rest = someDate().ReplaceAllStringFunc(text, func(written string) string {
		if _, err := parseDate(written); errors.Is(err, errNoDay) {
			return written
		}
		dates = append(dates, written)
		return " "
	})
	return rest, dates
}

// parseDate reads the first date in a text.
func parseDate(text string) (time.Time, error) {
	numbers := map[string]int{}
	for i, written := range someDate().FindStringSubmatch(text) {
		if written != "" {
			number, _ := strconv.Atoi(written)
			numbers[someDate().SubexpNames()[i]] = cmp.Or(number, int(months.of(written)))
		}
	}
	year, month, day := numbers["year"], numbers["month"], numbers["day"]
	if one, other := numbers["one"], numbers["other"]; one > 0 {
		month, day = min(one, other), max(one, other)
		if year < 100 || day <= 12 && day != month {
			return time.Time{}, errAmbiguous
		}
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if t.Day() != day || int(t.Month()) != month {
		return time.Time{}, errNoDay
	}
	return t, nil
}

// dated returns when the decision was made, if the record says so, and else why a date was left out.
func (r *record) dated(v verdict, file string) (at time.Time, doubt string) {
	var inStatus, began []string
	for _, c := range v.claims {
		if c.standing == accepted || c.standing == v.status && len(v.claims) == 1 && c.standing != superseded {
			inStatus = append(inStatus, c.date)
		} else if c.standing == proposed {
			began = append(began, c.date)
		}
	}
	_, inNames := withoutDates(r.title + "\n" + path.Base(file))
	_, inHistory := withoutDates(revision().ReplaceAllString(markdown.Join(r.parts[history]), ""))
	if len(v.claims) == 0 {
		_, inStatus = withoutDates(v.written)
	}
	slices.SortFunc(inHistory, func(a, b string) int {
		first, _ := parseDate(a)
		second, _ := parseDate(b)
		return first.Compare(second)
	})
	for _, text := range slices.Concat(r.fields[date], inStatus, r.fields[created], began, inNames, inHistory, r.fields[updated], r.otherDates) {
		text = strings.Trim(withoutComments(text), " \n*_`\"'")
		if !strings.ContainsAny(text, "0123456789") && isNobody(wordsOf(text)) {
			continue
		}
		at, err := events.ParseTime(text, time.UTC)
		if err != nil {
			at, err = parseDate(text)
		}
		if err == nil {
			return at, doubt
		}
		doubt = cmp.Or(doubt, fmt.Sprintf("the date %q was left out; it %v", excerpt(text), err))
	}
	return time.Time{}, doubt
}
