version: "2"

run:
  build-tags: [e2e, browser, distcheck, model]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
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
