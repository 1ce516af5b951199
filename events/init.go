package events

// InitStarted opens one run of "daybook init". It is the cause of the run's imports and capture requests, so
// one undo finds all that the run changed.
const InitStarted Type = "init.started"
