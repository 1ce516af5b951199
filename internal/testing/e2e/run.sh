#!/bin/sh
# Runs the end-to-end tests, passing its arguments on to "go test". With the one argument --install,
# it only installs the clients.
#
# Each client is the version below, installed into the checkout's cache on first use, unless its
# variable names another: DAYBOOK_E2E_CLAUDE, _CODEX, _GEMINI or _COPILOT.
set -eu

cd "$(dirname "$0")/../../.."

# fetch NAME PACKAGE VERSION installs an npm package, and sets modules to its node_modules.
fetch() {
	cache=$PWD/.cache/$1-$3
	modules=$cache/node_modules
	if [ -d "$cache" ]; then
		return
	fi
	if ! command -v npm >/dev/null; then
		echo "e2e: npm is needed to install $2" >&2
		exit 1
	fi
	# The cache appears only when it is complete. npm picks the package with this platform's
	# native binary, so no install script is needed.
	mkdir -p .cache
	partial=$(mktemp -d "$cache.XXXXXX")
	trap 'rm -rf "$partial"' EXIT
	trap 'exit 1' HUP INT TERM
	npm install --prefix "$partial" --include=optional --ignore-scripts --no-audit --no-fund \
		--loglevel=error "$2@$3"
	mv "$partial" "$cache"
}

if [ -z "${DAYBOOK_E2E_CLAUDE:-}" ]; then
	fetch claude-code @anthropic-ai/claude-code 2.1.358
	# An npm that ignores the C library installs two builds for Linux; take the one that starts.
	for client in "$modules"/@anthropic-ai/claude-code-*/claude; do
		if env -i HOME="$cache" ANTHROPIC_API_KEY=dummy ANTHROPIC_BASE_URL=http://127.0.0.1:0 \
			CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 "$client" --version >/dev/null 2>&1; then
			export DAYBOOK_E2E_CLAUDE="$client"
			break
		fi
	done
	if [ -z "${DAYBOOK_E2E_CLAUDE:-}" ]; then
		echo "e2e: no client in $cache runs on $(uname -sm); delete that folder and try again" >&2
		exit 1
	fi
fi

# These three start through Node.js.
if [ -z "${DAYBOOK_E2E_CODEX:-}" ]; then
	fetch codex @openai/codex 0.177.3
	export DAYBOOK_E2E_CODEX="$modules/.bin/codex"
fi
if [ -z "${DAYBOOK_E2E_GEMINI:-}" ]; then
	fetch gemini-cli @google/gemini-cli 0.72.0
	export DAYBOOK_E2E_GEMINI="$modules/.bin/gemini"
fi
if [ -z "${DAYBOOK_E2E_COPILOT:-}" ]; then
	fetch copilot @github/copilot 1.0.102
	export DAYBOOK_E2E_COPILOT="$modules/.bin/copilot"
fi

if [ "$*" = --install ]; then
	exit
fi

go test -tags=e2e -count=1 -timeout 30m ./internal/testing/e2e "$@"
