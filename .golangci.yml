version: "2"

run:
  build-tags: [e2e, browser, distcheck, model]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errname
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      # Imports point down the table of packages in docs/architecture.md. Tests may import anything.
      rules:
        # Leaf helpers know nothing of the product.
        lib:
          list-mode: lax
          files:
            - "${base-path}/internal/lib/**"
            - "!$test"
          allow:
            - daybook/internal/lib/
          deny:
            - pkg: daybook/
              desc: see Packages in docs/architecture.md
        # Events and the write rules are the bottom layer.
        events:
          list-mode: lax
          files:
            - "${base-path}/events/**"
            - "!$test"
          allow:
            - daybook/events
            - daybook/internal/lib/
          deny:
            - pkg: daybook/
              desc: see Packages in docs/architecture.md
        # The journal stores events, and knows no state.
        journal:
          list-mode: lax
          files:
            - "${base-path}/journal/**"
            - "!$test"
          allow:
            - daybook/events
            - daybook/journal/
            - daybook/internal/lib/
          deny:
            - pkg: daybook/
              desc: see Packages in docs/architecture.md
        # A projection is given its events, and needs neither the journal nor the write path.
        projections:
          list-mode: lax
          files:
            - "${base-path}/projections/**"
            - "!$test"
          deny:
            - pkg: daybook/journal
            - pkg: daybook/internal/ledger
            - pkg: daybook/internal/recall
            - pkg: daybook/internal/capture$
            - pkg: daybook/internal/team
            - pkg: daybook/internal/session
        # A client talks to the service, and never opens the journal.
        clients:
          list-mode: lax
          files:
            - "${base-path}/internal/api/**"
            - "${base-path}/cmd/daybook-hook/**"
            - "${base-path}/tools/mcp/**"
            - "${base-path}/tools/ui/**"
            - "!$test"
          deny:
            - pkg: daybook/journal
            - pkg: daybook/internal/ledger
            - pkg: daybook/internal/recall
            - pkg: daybook/internal/capture$
            - pkg: daybook/internal/team
            - pkg: daybook/internal/session
            - pkg: daybook/internal/service
        # The ledger joins the journal to its folds.
        ledger:
          list-mode: lax
          files:
            - "${base-path}/internal/ledger/**"
            - "!$test"
          allow:
            - daybook/events
            - daybook/journal
            - daybook/projections/state
            - daybook/projections/views
            - daybook/internal/config
            - daybook/internal/ledger/
            - daybook/internal/lib/
            - daybook/internal/notice
            - daybook/internal/project
            - daybook/internal/secrets
          deny:
            - pkg: daybook/
              desc: see Packages in docs/architecture.md
        # Recall, capture and sync stand side by side on the ledger.
        features:
          list-mode: lax
          files:
            - "${base-path}/internal/recall/**"
            - "${base-path}/internal/capture/**"
            - "${base-path}/internal/team/**"
            - "!$test"
          deny:
            - pkg: daybook/internal/session
        recall:
          list-mode: lax
          files:
            - "${base-path}/internal/recall/**"
            - "!$test"
          deny:
            - pkg: daybook/internal/capture
            - pkg: daybook/internal/team
        capture:
          list-mode: lax
          files:
            - "${base-path}/internal/capture/**"
            - "!$test"
          allow: # Capture finds memories and reads commands as recall does, but injects nothing.
            - daybook/internal/recall/command
            - daybook/internal/recall/personal
            - daybook/internal/recall/rank
          deny:
            - pkg: daybook/internal/recall
            - pkg: daybook/internal/team
        team:
          list-mode: lax
          files:
            - "${base-path}/internal/team/**"
            - "!$test"
          deny:
            - pkg: daybook/internal/recall
            - pkg: daybook/internal/capture
        # Only the service runs the operations.
        ops:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/internal/service/**"
            - "!$test"
          deny:
            - pkg: daybook/internal/service/ops
        # Only the binary runs the service.
        service:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/cmd/daybook/**"
            - "!$test"
          deny:
            - pkg: daybook/internal/service$
        # Nothing below the binaries and tools imports them, or the deprecated package hooks.
        top:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/cmd/**"
            - "!${base-path}/tools/**"
            - "!$test"
          deny:
            - pkg: daybook/cmd/
            - pkg: daybook/hooks
            - pkg: daybook/tools/
        # Only the two lists choose a host. The benchmark, the demo and the tests play one, and package hooks keeps its old API.
        hosts:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/internal/host/claude/**"
            - "!${base-path}/internal/host/codex/**"
            - "!${base-path}/internal/host/gemini/**"
            - "!${base-path}/internal/host/copilot/**"
            - "!${base-path}/internal/host/dialects/**"
            - "!${base-path}/internal/host/adapters/**"
            - "!${base-path}/hooks/**"
            - "!${base-path}/tools/bench/**"
            - "!${base-path}/tools/demo/**"
            - "!${base-path}/internal/testing/**"
            - "!$test"
          deny:
            - pkg: daybook/internal/host/claude
            - pkg: daybook/internal/host/codex
            - pkg: daybook/internal/host/gemini
            - pkg: daybook/internal/host/copilot
        # Test support is for tests and the benchmark.
        testing:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/internal/testing/**"
            - "!${base-path}/tools/bench/**"
            - "!${base-path}/internal/host/hosttest/**"
            - "!$test"
          deny:
            - pkg: daybook/internal/testing
    errcheck:
      # Closing what was only read has nothing to report, and neither has a failed write to a terminal.
      exclude-functions:
        - (*os.File).Close
        - (*os.Root).Close
        - (io.Closer).Close
        - (net.Conn).Close
        - (net.Listener).Close
        - (*github.com/gofrs/flock.Flock).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    misspell:
      ignore-rules: [decisiones, factores] # Spanish headings of decision records
    modernize:
      disable: [omitzero] # the json tags also drive msgpack, where omitempty does apply to structs
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # These are deprecated for other modules, which cannot import the types that they name. This one can.
      - linters: [staticcheck]
        text: "SA1019: .* is deprecated: It names internal types"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [daybook]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
