// Package projections groups the folds of the journal. Each reads no clock and appends nothing, so
// the same journal always gives the same bytes, and any of them can be thrown away and rebuilt.
//
//   - state: every memory as it is now, and the proposals that wait for an answer.
//   - search: the ranking behind search, recall and "similar".
//   - views: index.md and the per-category files.
//   - audit: who did what, when and why.
//   - agents: the runs of agents.
//   - report: whether recall and capture are working.
//
// Its consumers package is the exception that reads the state and does append.
package projections
