package rank

import (
	"math"
	"slices"

	"daybook/projections/state"
)

// A Fit says how likely a match is to help.
type Fit int

// The grades of a match, from the lowest to the highest.
const (
	Unrelated Fit = iota
	Related       // too weak to speak for, but worth a line beside a better match
	Plausible
	Sure
)

const (
	// The threshold is usualThreshold in a store of usualSize memories. It grows with the logarithm of the
	// size, since each memory is one more chance to match by accident.
	usualThreshold  = 2.9
	usualSize       = 45
	thresholdGrowth = 0.2

	// The crowd is the mean score of the matches at these places, counted from 0. It shows what any memory
	// scores for the text. The places before it are left for memories that rightly share an answer.
	crowdFrom, crowdTo = 3, 10
	crowdWeight        = 0.45

	// These are multiples of the threshold.
	relatedScore = 0.7
	sureMargin   = 1.9
	// A crowd above goodCrowd is a run of good matches. It keeps each from being sure, but not from being recalled.
	goodCrowd = 1.4
	// These are the parts of the best score that another match needs as well.
	relatedShare = 0.3
	sureShare    = 0.75
)

// A Gate decides whether recall speaks at all.
type Gate struct {
	Margin    float64 // by which the best match stands above the crowd
	Threshold float64
}

// Open reports whether some match is at least plausible.
func (g Gate) Open() bool { return g.Margin >= g.Threshold }

// grade sorts the matches and gives each its Fit. size is the number of active memories.
func grade(matches []Match, size int) Gate {
	gate := Gate{Threshold: usualThreshold + thresholdGrowth*math.Log(float64(max(1, size))/usualSize)}
	if len(matches) == 0 {
		return gate
	}
	slices.SortFunc(matches, byScore)
	var crowd float64
	for _, m := range matches[min(crowdFrom, len(matches)):min(crowdTo, len(matches))] {
		crowd += max(0, m.Score) / (crowdTo - crowdFrom)
	}
	best := matches[0].Score
	chance := crowdWeight * min(crowd, goodCrowd*gate.Threshold)
	gate.Margin = best - chance
	// A memory that no longer applies must not put its successor in the shade.
	if i := slices.IndexFunc(matches, func(m Match) bool { return state.Lapsed(m.Record) == "" }); i >= 0 {
		best = matches[i].Score
	}
	for i, m := range matches {
		switch {
		case m.Score-crowdWeight*crowd >= sureMargin*gate.Threshold && m.Score >= sureShare*best:
			matches[i].Fit = Sure
		case m.Score-chance >= gate.Threshold:
			matches[i].Fit = Plausible
		case m.Score >= relatedScore*gate.Threshold && m.Score >= relatedShare*best:
			matches[i].Fit = Related
		}
	}
	return gate
}
