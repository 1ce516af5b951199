package recall

import (
	"fmt"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/recall/injected"
	"daybook/internal/secrets"
)

const (
	howToOpen = "To read a note, give its title to daybook's get tool.\n"
	leftOut   = "%d more did not fit here. Find them with daybook's search tool.\n"
	// footerRoom is the most that those two can take.
	footerRoom = len(howToOpen) + len(leftOut) + len("1000000")

	summaryChars = 800 // that the last session's summary gets at least
)

// layOutBriefing returns a page of at most budget characters. It first makes room for the summary, the title
// of every rule and the index. What is left goes to saying more of each item, the most binding first.
func layOutBriefing(found offer, budget int) page {
	p := page{intro: found.intro}
	room := budget - frame(found) - footerRoom
	p.items = fit(found, room)
	if len(p.items) < len(found.items) && len(found.index) > 0 { // the rules will not all fit anyway
		p.items = fit(found, room*2/3)
	}
	for _, it := range p.items {
		room -= length(it.text)
	}

	index, listed := layOutIndex(found, room)
	indexRoom := length(index)
	if listed < len(found.index) { // a few more titles are worth less than what the rules say
		indexRoom = room / 2
	}
	room = expand(p.items, room-indexRoom, injected.Line) + indexRoom
	p.index, listed = layOutIndex(found, room)
	expand(p.items, room-length(p.index), injected.Full)

	missing := len(found.items) - len(p.items) + len(found.index) - listed
	p.personal = hasPersonal(p.items) || slices.ContainsFunc(found.index[:listed], isPersonal)
	if listed > 0 || slices.ContainsFunc(p.items, func(it item) bool { return it.form < injected.Full }) {
		p.footer = howToOpen
	}
	if missing > 0 {
		p.footer += fmt.Sprintf(leftOut, missing)
	}
	return p
}

// fit returns the items that room is enough for, each in its shortest text.
func fit(found offer, room int) (fitted []item) {
	share := min(summaryChars, max(fairCard, room/3), room)
	for _, it := range found.items {
		it = found.prepare(it)
		if it.form == injected.Full {
			it.text = it.card(share)
		} else {
			it.text = it.title()
		}
		switch {
		case length(it.text) <= room:
			room -= length(it.text)
			fitted = append(fitted, it)
		case it.form != injected.Full:
			return fitted
		}
	}
	return fitted
}

// expand gives the items a fuller form where room allows, and returns the room that is left.
func expand(items []item, room int, form injected.Form) int {
	for i, it := range items {
		before := length(it.text)
		switch {
		case form == injected.Line && it.form == injected.Title:
			it.form, it.text = form, it.statement()
		case form == injected.Full && (it.form == injected.Full || before+room >= fairCard):
			it.form = form
			it.text = it.card(min(largestCard, before+room, max(fairCard, before+room/(len(items)-i))))
		default:
			continue
		}
		if growth := length(it.text) - before; growth <= room {
			items[i], room = it, room-growth
		}
	}
	return room
}

// layOutIndex lists the first titles that fit in room, under their categories, and says how many those are.
func layOutIndex(found offer, room int) (index string, listed int) {
	var order []events.Category
	lists := map[events.Category]string{}
	for _, m := range found.index {
		category, text := m.Record.Category, item{Memory: secrets.Memory(m), unmerged: found.unmerged(m)}.title()
		if lists[category] == "" {
			text = "Index of " + strings.ReplaceAll(category.Folder(), "-", " ") + ":\n" + text
		}
		if length(text) > room {
			break
		}
		if lists[category] == "" {
			order = append(order, category)
		}
		lists[category] += text
		room -= length(text)
		listed++
	}
	for _, category := range order {
		index += lists[category]
	}
	return index, listed
}
