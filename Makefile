PREFIX ?= $(HOME)/.local
# A release has a VERSION, such as 1.2.3: by default the tag of an unchanged checkout. Other builds
# are ordered by their commit's time.
VERSION ?= $(filter-out %-dirty,$(shell git describe --tags --exact-match --dirty --match 'v[0-9]*' 2>/dev/null))
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
COMMITTED := $(shell git log -1 --format=%ct 2>/dev/null)
LDFLAGS := -s -w -X daybook/internal/lib/version.release=$(VERSION) -X daybook/internal/lib/version.committed=$(COMMITTED)
LINT_VERSION := v2.15.0
LINT_PACKAGE := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
LINT := .cache/golangci-lint-$(LINT_VERSION)/golangci-lint
MODEL_CACHE ?= $(CURDIR)/.cache/model
# Go downloads as many modules at once as it has processors, though a download mostly waits.
MANY_DOWNLOADS := GOMAXPROCS=32
PYTHON := .cache/python/bin/python
PAGE_LINT := .cache/page-lint/node_modules/.bin
COVER := $(CURDIR)/.cache/cover

.PHONY: build demo install dist distcheck quick test test-model test-arm64 browser e2e cover lint lint-go lint-page modules lint-modules soak bench clean

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o bin/ ./cmd/...

demo: build
	bin/daybook demo

install: build
	mkdir -p '$(PREFIX)/bin'
	install -m 755 bin/daybook bin/daybook-hook '$(PREFIX)/bin/'
	'$(PREFIX)/bin/daybook' install
	@case ":$$PATH:" in *':$(PREFIX)/bin:'*) ;; *) echo 'Add $(PREFIX)/bin to your PATH to run daybook yourself.' ;; esac

dist:
	go run ./tools/dist --version='$(VERSION)' --committed=$(or $(COMMITTED),0) --ldflags='$(LDFLAGS)' $(PLATFORMS)

distcheck:
	go test -count=1 -timeout 30m -tags distcheck -run EveryWayToInstall ./tools/dist

# With -short no test runs daybook's binaries, so the test cache can skip what a change does not affect.
quick:
	go vet ./...
	go test -short ./...

# The tests run binaries that the test cache knows nothing of, hence -count=1.
test:
	go test -count=1 -timeout 30m $(TESTFLAGS) ./...

# Downloads the embedding model once, and runs the tests that need it.
test-model: build
	XDG_CACHE_HOME='$(MODEL_CACHE)' bin/daybook model pull
	DAYBOOK_TEST_MODEL='$(MODEL_CACHE)' go test -count=1 -tags model -run '^TestModel' \
		$$(grep -rl --include='*_test.go' '^//go:build model' ./* | xargs -n 1 dirname | sort -u)

# Runs the encoder's NEON assembly on another processor. Needs qemu-user-static.
test-arm64:
	GOARCH=arm64 go test -exec qemu-aarch64-static ./internal/embedding/minilm/...

# Needs chromium on PATH.
browser:
	go test -count=1 -tags browser -run Browser ./tools/ui

e2e:
	internal/testing/e2e/run.sh

cover:
	rm -rf '$(COVER)' && mkdir -p '$(COVER)/data'
	DAYBOOK_COVER_DIR='$(COVER)/data' go test -count=1 -timeout 30m -cover -covermode=atomic -coverpkg=./... ./... \
		-args -test.gocoverdir='$(COVER)/data' > '$(COVER)/log' || { cat '$(COVER)/log'; exit 1; }
	go tool covdata textfmt -i '$(COVER)/data' -o '$(COVER)/profile'
	go tool cover -func '$(COVER)/profile' | tail -n 1

lint: lint-go lint-page

lint-go: $(LINT) $(PYTHON)
	go vet -tags e2e,browser,distcheck,model ./...
	go build -o .cache/sourcevet ./internal/testing/sourcevet
	GOOS=darwin .cache/sourcevet ./cmd/...
	GOOS=windows .cache/sourcevet ./cmd/...
	$(LINT) run
	$(PYTHON) -m ruff check --no-cache tools/bench
	$(PYTHON) -m ruff format --no-cache --check tools/bench
	$(PYTHON) -m mypy --strict --cache-dir .cache/mypy tools/bench/onnx_peer.py

lint-page: $(PAGE_LINT)/tsc
	$(PAGE_LINT)/tsc --project tools/ui/lint
	cp tools/ui/lint/eslint.config.mjs .cache/page-lint/
	$(PAGE_LINT)/eslint --config .cache/page-lint/eslint.config.mjs --max-warnings 0 tools/ui/page

# Node.js only checks the viewer's page, which has no build step.
$(PAGE_LINT)/tsc: tools/ui/lint/package.json tools/ui/lint/package-lock.json
	mkdir -p .cache/page-lint
	cp $^ .cache/page-lint/
	npm ci --prefix .cache/page-lint --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@

# Python serves only the benchmark's peer for the encoder.
$(PYTHON): tools/bench/requirements.txt
	python3 -m venv --clear --copies .cache/python
	$(PYTHON) -m pip install --quiet --requirement $< || { rm -r .cache/python; exit 1; }

$(LINT):
	GOBIN='$(CURDIR)/$(dir $(LINT))' go install -ldflags='-s -w' $(LINT_PACKAGE)

# These two only download ahead of time. A dry run of "go install" fetches all that the real one needs.
modules:
	$(MANY_DOWNLOADS) go mod download

lint-modules:
	test -x $(LINT) || $(MANY_DOWNLOADS) go install -n $(LINT_PACKAGE) 2>/dev/null

soak:
	go test -count=1 -timeout 2h -v -run TestSoak ./internal/testing/soak -args -clients 32 -kills 200 -team-kills 60 -servers 3 $(SOAKFLAGS)

bench: build
	go run ./tools/bench --bin bin $(BENCHFLAGS)

clean:
	rm -rf bin dist .cache
