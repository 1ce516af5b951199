// Package e2e tests daybook inside the real clients of its hosts. Only the model is faked, so a test
// asserts on what a model would have been sent.
//
// The tests need the build tag e2e, and each client's path in a variable such as DAYBOOK_E2E_CLAUDE.
// "make e2e" sees to both. They never look for a client on PATH, and run it with a scratch HOME, a
// dummy key and a loopback API, so they need no account and touch no one's settings.
package e2e
