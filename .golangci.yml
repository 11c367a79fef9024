version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - lll
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
  settings:
    # Imports run one way: cmd → wasm → render → core. cmd/internal/order_test.go holds the order of the groups within cmd.
    depguard:
      rules:
        core:
          files: ["**/core/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/topicline/topicline/internal, github.com/tidwall/gjson]
        render:
          files: ["**/render/*.go"]
          deny:
            - pkg: github.com/topicline/topicline/wasm
            - pkg: github.com/topicline/topicline/cmd
        wasm:
          files: ["**/wasm/*.go"]
          deny:
            - pkg: github.com/topicline/topicline/cmd
        guests:
          files: ["**/formatters/powerline/*.go", "!$test"]
          deny:
            - pkg: github.com/topicline/topicline
              desc: a guest knows the ABI and nothing of the host
        mcp:
          files: ["!**/cmd/topicline-mcp/*.go"]
          deny:
            - pkg: github.com/mark3labs/mcp-go
              desc: its initialisation would slow every script
    gocritic:
      enabled-checks: [initClause]
    lll:
      line-length: 140
    errcheck:
      exclude-functions: ["(*os.File).Close", "(io.Closer).Close", "(*io.PipeWriter).Close", "(*github.com/fsnotify/fsnotify.Watcher).Close", "(io.ReadCloser).Close", "(net.Conn).Close", "(net.Listener).Close", 
        "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln"]
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
