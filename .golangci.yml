version: "2"
run:
  tests: true
  build-tags: [libreckon]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nolintlint, revive, unconvert, wastedassign]
  settings:
    errcheck:
      # A failed write to a terminal, or to a buffered writer that is checked
      # when flushed, needs no check of its own.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*bufio.Writer).WriteString, (*bufio.Writer).WriteByte, (*bufio.Writer).Write]
    misspell:
      ignore-rules: [analogues]
formatters:
  enable: [gofmt]
