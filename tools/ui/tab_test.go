//go:build browser

package ui_test

import (
	"context"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/testing/sandbox"
	"daybook/journal"
)

// patience bounds each wait. It is only ever used up by a test that fails.
const patience = 2 * time.Minute

// A tab is a viewer's page in a headless Chromium of its own.
type tab struct {
	*viewer
	ctx context.Context
}

// openTab fails the test if the page ever throws, or breaks its content security policy.
func openTab(s *sandbox.Sandbox, v *viewer) *tab {
	t := v.t
	t.Helper()
	path, err := exec.LookPath("chromium")
	require.NoError(t, err, "the browser tests need chromium on PATH")
	// chromedp passes --no-sandbox by itself, and only as root.
	ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.NoInheritEnv, chromedp.Env("HOME="+s.Home, "PATH=/usr/bin:/bin", "TZ=UTC", "LANG=en_US.UTF-8"),
	))
	b := &tab{v, ctx}
	t.Cleanup(func() {
		assert.Empty(t, evaluate[[]string](b, `faults`))
		assert.NoError(t, chromedp.Cancel(ctx))
		cancel()
	})
	b.do(chromedp.Navigate(v.url.String()))
	evaluate[bool](b, `window.faults = [];
		for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
			addEventListener(type, (e) => faults.push(type + ": " + (e.message ?? e.reason ?? e.violatedDirective)));
		}
		true`)
	b.sees("h1", "Memories")
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(b.t, err)
	return value
}

// await waits until a JavaScript function of the arguments returns true.
func (b *tab) await(function string, args ...any) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.PollFunction[bool](function,
		chromedp.WithPollingArgs(args...), chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(patience)))
	if err != nil {
		require.NoError(b.t, err, "waiting for %q on a page that says:\n%s", args, evaluate[string](b, `document.body.innerText`))
	}
}

// sees waits until an element that the selector finds has the text in it.
func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.await(`(selector, text) => [...document.querySelectorAll(selector)].some((e) => e.textContent.includes(text))`, selector, text)
}

func (b *tab) finds(selector string) {
	b.t.Helper()
	b.await(`(selector) => document.querySelector(selector) !== null`, selector)
}

func (b *tab) counts(selector string, n int) {
	b.t.Helper()
	b.await(`(selector, n) => document.querySelectorAll(selector).length === n`, selector, n)
}

// press activates a link or button from the keyboard, so it also shows that the keyboard can.
func (b *tab) press(selector, text string) {
	b.t.Helper()
	b.await(`(selector, text) => {
		const control = [...document.querySelectorAll(selector)].find((e) => e.textContent.includes(text));
		control?.focus();
		return document.activeElement === control;
	}`, selector, text)
	b.types("\r")
}

func (b *tab) types(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// visit turns to a page, and waits until it has been drawn.
func (b *tab) visit(fragment string) {
	b.t.Helper()
	b.await(`(fragment) => new Promise((resolve) => {
		document.querySelector("main").addEventListener("turned", () => resolve(true), { once: true });
		location.hash = fragment;
	})`, fragment)
}

// openJournal stops the service and takes its place, to write what no command can.
func openJournal(t testing.TB, s *sandbox.Sandbox) *journal.Journal {
	t.Helper()
	s.Run("daybook", "stop")
	j, err := journal.Open(t.Context(), journal.Options{Dir: s.Path(".git/daybook"), BackupDir: filepath.Join(s.Home, ".local/share/daybook/backups")})
	require.NoError(t, err)
	return j
}
