package report

import (
	"fmt"
	"maps"
	"slices"
)

// findings returns what looks wrong in a finished report, the worst first. Each check waits for a
// sample that is large enough, since a false alarm teaches people to ignore the true ones.
func (f *Fold) findings(r *Report, p Project) []Finding {
	found := append([]Finding{}, slices.Concat(
		f.captureFailing(), f.captureNotRunning(p), lostRecalls(&r.Recall), emptyPrompts(&r.Recall),
		untriggeredCategories(&r.Capture), recallNeverMatches(&r.Recall), f.errorSpikes(), f.slowdowns(), noData(r),
	)...)
	order := []Severity{Critical, High, Medium, Warning}
	slices.SortStableFunc(found, func(a, b Finding) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) })
	return found
}

// when returns a finding if its condition holds.
func when(condition bool, code string, severity Severity, message, advice string) []Finding {
	if !condition {
		return nil
	}
	return []Finding{{code, severity, message, advice}}
}

func (f *Fold) captureFailing() []Finding {
	const advice = `"daybook audit --type capture.failed" has the cause; once it is fixed, run "daybook capture".`
	if f.failures >= 3 {
		return when(true, "CAPTURE_DEAD", Critical, fmt.Sprintf("The last %d attempts to capture failed.", f.failures), advice)
	}
	return when(f.failures > 0, "CAPTURE_FAILING", High, "The last attempt to capture failed.", advice)
}

func (f *Fold) captureNotRunning(p Project) []Finding {
	return when(p.Captures && f.untriaged >= 20, "CAPTURE_DEAD", Critical,
		fmt.Sprintf("Capture has not looked at a conversation for %d prompts.", f.untriaged),
		`The Stop hook may be missing, or the transcripts may have moved. Run "daybook install", and start your agent again.`)
}

// lostRecalls counts only the prompts that had a match and did not get it, since most prompts need no memory.
func lostRecalls(r *Recall) []Finding {
	lost := r.Silences["too_late"] + r.Silences["over_budget"]
	matched := lost + r.Recalled
	return when(matched >= 20 && rate(lost, matched) > 0.9, "SKIP_RATE_HIGH", Critical,
		fmt.Sprintf("%d of the %d prompts that had a match did not get it.", lost, matched),
		`"daybook logs --type retrieval.skip" says whether time ran out (too_late) or the size limit is too tight (over_budget).`)
}

func emptyPrompts(r *Recall) []Finding {
	empty := r.Silences["empty_prompt"]
	return when(r.Silent >= 10 && 2*empty > r.Silent, "ZERO_LENGTH_PROMPT", Critical,
		fmt.Sprintf("%d of the %d prompts left in silence arrived empty.", empty, r.Silent),
		"Your agent may have changed what it sends to hooks. Upgrade daybook.")
}

func untriggeredCategories(c *Capture) (found []Finding) {
	for _, t := range c.Categories {
		found = append(found, when(t.Scored >= 30 && t.Fired == 0, "CATEGORY_NEVER_TRIGGERS", High,
			fmt.Sprintf("Triage saw signs of the category %s %d times, and never enough to capture it.", t.Category, t.Scored),
			fmt.Sprintf("If such memories are being missed, lower triage.thresholds.%s.", t.Category))...)
	}
	return found
}

func recallNeverMatches(r *Recall) []Finding {
	asked := r.Silences["no_match"] + r.Silences["judge_declined"]
	return when(asked >= 50 && r.Recalled+r.Silences["already_given"] == 0 && r.NeverCount > 0, "MISSING_EVENT_TYPES", High,
		fmt.Sprintf("None of %d prompts got a memory.", asked),
		`Try "daybook search" with the words of a prompt that should have.`)
}

func (f *Fold) errorSpikes() (found []Finding) {
	for _, family := range slices.Sorted(maps.Keys(f.errors)) {
		failed, all := f.errors[family], f.families[family]
		found = append(found, when(all >= 10 && 10*failed > all, "ERROR_SPIKE", High,
			fmt.Sprintf("%d of %d %s entries are errors.", failed, all, family),
			fmt.Sprintf(`"daybook logs --type %s --level error" lists them.`, family))...)
	}
	return found
}

// slowdowns compares medians, which one cold start cannot move, and each hook with itself.
func (f *Fold) slowdowns() (found []Finding) {
	const fewestCalls, noticeable = 10, 5 // milliseconds
	for _, hook := range slices.Sorted(maps.Keys(f.hooks)) {
		var medians []float64
		for _, millis := range f.hooks[hook] {
			if len(millis) >= fewestCalls {
				medians = append(medians, latency(hook, millis).P50)
			}
		}
		if len(medians) < 2 {
			continue
		}
		first, last := medians[0], medians[len(medians)-1]
		found = append(found, when(last > 1.5*first && last-first >= noticeable, "PERF_DEGRADATION", Medium,
			fmt.Sprintf("The median time of %s rose from %g ms to %g ms.", hook, first, last),
			fmt.Sprintf(`"daybook logs --hook %s --level debug" shows where the time goes.`, hook))...)
	}
	return found
}

func noData(r *Report) []Finding {
	return when(len(r.Hooks) == 0, "NO_DATA", Warning, "No hook has run in these days.",
		`An erasure or a repair empties the log. If you have used an agent here since, see "daybook status" and run "daybook install".`)
}
