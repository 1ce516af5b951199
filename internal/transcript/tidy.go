package transcript

import "time"

// Tidy returns the entries of a line that a Format may give: without private text, and without the messages of which
// nothing is left. at is the line's time, and said is the format's Said.
func Tidy(raw []Entry, at time.Time, said func(string) string) (entries []Entry) {
	for _, e := range raw {
		e.Time = at
		if e.Spoken() {
			e.Text = said(e.Text)
		} else {
			e.Text, e.Command, e.Input = Public(e.Text), Public(e.Command), Public(e.Input)
		}
		if e.Failed && !e.Rejected {
			e.Error = OuterLines(said(e.Text), MaxError)
		}
		if e.Text != "" || !e.Spoken() {
			entries = append(entries, e)
		}
	}
	return entries
}
