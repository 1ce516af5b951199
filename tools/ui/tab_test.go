//go:build browser

package ui_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/testing/sandbox"
	"daybook/journal"
)

// patience bounds each wait. It is only ever used up by a test that fails.
const patience = 2 * time.Minute

// chromium returns the one browser that all tests share, because it is slow to start.
var chromium = sync.OnceValues(startChromium)

var stopChromium = func() {}

func TestMain(m *testing.M) {
	m.Run()
	stopChromium()
}

func startChromium() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, fmt.Errorf("the browser tests need chromium on PATH: %w", err)
	}
	home, err := os.MkdirTemp("", "chromium")
	if err != nil {
		return nil, err
	}
	// chromedp passes --no-sandbox by itself, and only as root.
	ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.NoInheritEnv, chromedp.Env("HOME="+home, "PATH=/usr/bin:/bin", "TZ=UTC", "LANG=en_US.UTF-8"),
	))
	stopChromium = func() {
		_ = chromedp.Cancel(ctx)
		cancel()
		_ = os.RemoveAll(home)
	}
	return ctx, chromedp.Do(ctx)
}

// A tab is a viewer's page in the browser.
type tab struct {
	*viewer
	ctx context.Context
}

// openTab fails the test if the page ever throws, or breaks its content security policy.
func openTab(v *viewer) *tab {
	t := v.t
	t.Helper()
	browser, err := chromium()
	require.NoError(t, err)
	ctx, cancel := chromedp.NewContext(browser)
	b := &tab{v, ctx}
	t.Cleanup(func() {
		defer cancel()
		assert.Empty(t, evaluate[[]string](b, `faults`))
	})
	send(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: `window.faults = [];
		for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
			addEventListener(type, (e) => faults.push(type + ": " + (e.message ?? e.reason ?? e.violatedDirective)));
		}`})
	send(b, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	warnings := chromedp.Events(ctx, page.JavascriptDialogOpening) // before a form is left unsaved
	go func() {
		for _, err := range warnings {
			if err == nil {
				_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
			}
		}
	}()
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(v.url.String()))
	b.sees("h1", "Memories")
	return b
}

func send[Params, Result any](b *tab, command cdp.Command[Params, Result], params Params) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	require.NoError(b.t, err)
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
		require.NoError(b.t, err, "waiting for %q on a page that says:\n%.3000s", args, evaluate[string](b, `document.body.innerText`))
	}
}

// sees waits until an element that the selector finds has the text in it.
func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.await(`(selector, text) => [...document.querySelectorAll(selector)].some((e) => e.textContent.includes(text))`, selector, text)
}

// lacks waits until the text is nowhere in the document.
func (b *tab) lacks(text string) {
	b.t.Helper()
	b.await(`(text) => !document.documentElement.outerHTML.includes(text)`, text)
}

func (b *tab) finds(selector string) {
	b.t.Helper()
	b.await(`(selector) => document.querySelector(selector) !== null`, selector)
}

func (b *tab) counts(selector string, n int) {
	b.t.Helper()
	b.await(`(selector, n) => document.querySelectorAll(selector).length === n`, selector, n)
}

// texts returns the text of each element that the selector finds now.
func (b *tab) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent)`, selector))
}

// press activates a link or button from the keyboard, so it also shows that the keyboard can.
func (b *tab) press(selector, text string) {
	b.t.Helper()
	b.await(`(selector, text = "") => {
		const control = [...document.querySelectorAll(selector)].find((e) => e.textContent.includes(text));
		control?.focus();
		return document.activeElement === control;
	}`, selector, text)
	b.types("\r")
}

// confirms waits for a dialog that says the text, agrees to it, and waits until it has closed.
func (b *tab) confirms(text string) {
	b.t.Helper()
	b.sees("dialog[open]", text)
	b.types("\r")
	b.counts("dialog", 0)
}

func (b *tab) types(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// fills puts text in place of what the named field holds.
func (b *tab) fills(name, text string) {
	b.t.Helper()
	b.await(`(name) => {
		const field = [...document.getElementsByName(name)].at(-1);
		field?.focus();
		field?.select();
		return document.activeElement === field;
	}`, name)
	if text == "" {
		b.types("\b")
		return
	}
	send(b, input.InsertText, input.InsertTextParams{Text: text})
}

// holds waits until the named field holds the text.
func (b *tab) holds(name, text string) {
	b.t.Helper()
	b.await(`(name, text = "") => document.getElementsByName(name)[0]?.value === text`, name, text)
}

// turns does something that turns the page, and waits until the page has been drawn.
func (b *tab) turns(script string) {
	b.t.Helper()
	b.await(`() => new Promise((resolve) => {
		document.querySelector("main").addEventListener("turned", () => resolve(true), { once: true });
		` + script + `;
	})`)
}

func (b *tab) visit(fragment string) {
	b.t.Helper()
	b.turns(fmt.Sprintf("location.hash = %q", fragment))
}

func (b *tab) back() {
	b.t.Helper()
	b.turns("history.back()")
}

func (b *tab) reload() {
	b.t.Helper()
	assert.Empty(b.t, evaluate[[]string](b, `faults`))
	b.do(chromedp.Reload())
}

// openJournal stops the service and takes its place, to write what no command can.
func openJournal(t testing.TB, s *sandbox.Sandbox) *journal.Journal {
	t.Helper()
	s.Run("daybook", "stop")
	j, err := journal.Open(t.Context(), journal.Options{Dir: s.Path(".git/daybook"), BackupDir: filepath.Join(s.Home, ".local/share/daybook/backups")})
	require.NoError(t, err)
	return j
}
