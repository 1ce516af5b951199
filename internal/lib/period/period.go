// Package period reads a day, a month, a quarter or a year as people write it. It never guesses between a day and
// a month.
package period

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

var (
	// ErrNoDate means that a text names no period of the calendar.
	ErrNoDate = errors.New("it is not a date such as 2027-03-31, 31 March 2027, March 2027 or Q1 2027")
	// ErrAmbiguous means that a text names one day in some countries, and another in others.
	ErrAmbiguous = errors.New("its day and month could be read either way; put the year first, or the month in words")
)

// fillers are the words that change nothing about when a period ends.
var fillers = []string{
	"until", "till", "through", "thru", "to", "by", "on", "in", "at", "valid", "expires", "the", "end", "of",
	"st", "nd", "rd", "th", "年", "月", "日",
	"mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat", "sun",
	"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
}

// End returns the first instant after the period that text names.
func End(text string, loc *time.Location) (time.Time, error) {
	shape, n := scan(text)
	switch shape {
	case "Y":
		return endOfMonth(n[0], 12, loc)
	case "YN", "YM":
		return endOfMonth(n[0], n[1], loc)
	case "NY", "MY":
		return endOfMonth(n[1], n[0], loc)
	case "YQN":
		return endOfMonth(n[0], 3*n[2], loc)
	case "QNY":
		return endOfMonth(n[2], 3*n[1], loc)
	case "8":
		return endOfDay(n[0]/10000, n[0]/100%100, n[0]%100, loc)
	case "YNN", "YMN":
		return endOfDay(n[0], n[1], n[2], loc)
	case "NMY":
		return endOfDay(n[2], n[1], n[0], loc)
	case "MNY":
		return endOfDay(n[2], n[0], n[1], loc)
	case "NNY":
		month, day := min(n[0], n[1]), max(n[0], n[1])
		if month != day && day <= 12 {
			return time.Time{}, ErrAmbiguous
		}
		return endOfDay(n[2], month, day, loc)
	}
	return time.Time{}, ErrNoDate
}

// scan returns a letter for each part of a text, and the number that each part stands for. Y is a year, M the name
// of a month, Q the letter before a quarter, N one or two digits, 8 eight digits, and ? anything else.
func scan(text string) (shape string, numbers []int) {
	const longest = 80 // bytes
	if len(text) > longest {
		return "?", nil
	}
	for _, part := range split(strings.ToLower(text)) {
		if !slices.Contains(fillers, part) {
			letter, n := classify(part)
			shape, numbers = shape+letter, append(numbers, n)
		}
	}
	return shape, numbers
}

// split returns the runs of letters and the runs of digits.
func split(text string) (parts []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		for word != "" {
			digits := strings.IndexFunc(word, unicode.IsDigit) == 0
			end := strings.IndexFunc(word, func(r rune) bool { return unicode.IsDigit(r) != digits })
			if end < 0 {
				end = len(word)
			}
			parts, word = append(parts, word[:end]), word[end:]
		}
	}
	return parts
}

func classify(part string) (letter string, n int) {
	const firstYear, lastYear = 1970, 9999
	n, err := strconv.Atoi(part)
	switch isNumber := err == nil; {
	case isNumber && len(part) <= 2:
		return "N", n
	case isNumber && firstYear <= n && n <= lastYear:
		return "Y", n
	case isNumber && firstYear <= n/10000 && n/10000 <= lastYear:
		return "8", n
	case part == "q":
		return "Q", 0
	}
	for month := time.January; month <= time.December; month++ {
		if len(part) >= 3 && strings.HasPrefix(strings.ToLower(month.String()), part) {
			return "M", int(month)
		}
	}
	return "?", 0
}

func endOfMonth(year, month int, loc *time.Location) (time.Time, error) {
	if month < 1 || month > 12 {
		return time.Time{}, ErrNoDate
	}
	return time.Date(year, time.Month(month)+1, 1, 0, 0, 0, 0, loc), nil
}

func endOfDay(year, month, day int, loc *time.Location) (time.Time, error) {
	// Date carries a day or a month that does not exist over into the next.
	if t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC); int(t.Month()) != month || t.Day() != day {
		return time.Time{}, ErrNoDate
	}
	return time.Date(year, time.Month(month), day+1, 0, 0, 0, 0, loc), nil
}
