#!/bin/sh
# Runs the end-to-end tests, passing its arguments on to "go test". Unless DAYBOOK_E2E_CLAUDE names
# a client, it uses the version below, which it installs into the checkout's cache on first use.
# With the one argument --install, it stops after that.
set -eu

version=2.1.358

cd "$(dirname "$0")/../../.."

if [ -z "${DAYBOOK_E2E_CLAUDE:-}" ]; then
	cache=$PWD/.cache/claude-code-$version
	if [ ! -d "$cache" ]; then
		if ! command -v npm >/dev/null; then
			echo "e2e: install npm, or set DAYBOOK_E2E_CLAUDE to the path of a Claude Code client" >&2
			exit 1
		fi
		# The cache appears only when it is complete. npm picks the package with this platform's
		# native binary, which needs neither an install script nor Node.js.
		mkdir -p .cache
		partial=$(mktemp -d "$cache.XXXXXX")
		trap 'rm -rf "$partial"' EXIT
		trap 'exit 1' HUP INT TERM
		npm install --prefix "$partial" --include=optional --ignore-scripts --no-audit --no-fund \
			--loglevel=error "@anthropic-ai/claude-code@$version"
		mv "$partial" "$cache"
	fi
	# An npm that ignores the C library installs two builds for Linux; take the one that starts.
	for client in "$cache"/node_modules/@anthropic-ai/claude-code-*/claude; do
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

if [ "$*" = --install ]; then
	exit
fi

go test -tags=e2e -count=1 ./internal/testing/e2e "$@"
