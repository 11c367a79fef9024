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
    # Imports run one way: cmd → wasm → render → core.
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
        # In cmd/internal, a group imports only those after it in this list:
        # setup, board, line, window, topic, team, history, config, paths, repo, status, text.
        # docs/design.md gives the reasons for the exceptions under allow.
        board:
          files: ["**/cmd/internal/board/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal/setup
        line:
          files: ["**/cmd/internal/line/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal/setup
            - pkg: github.com/topicline/topicline/cmd/internal/board
        window:
          files: ["**/cmd/internal/window/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal/setup
            - pkg: github.com/topicline/topicline/cmd/internal/board
            - pkg: github.com/topicline/topicline/cmd/internal/line
        topic:
          files: ["**/cmd/internal/topic/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal/setup
            - pkg: github.com/topicline/topicline/cmd/internal/board
            - pkg: github.com/topicline/topicline/cmd/internal/line
            - pkg: github.com/topicline/topicline/cmd/internal/window
        team:
          files: ["**/cmd/internal/team/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal/setup
            - pkg: github.com/topicline/topicline/cmd/internal/board
            - pkg: github.com/topicline/topicline/cmd/internal/line
            - pkg: github.com/topicline/topicline/cmd/internal/window
            - pkg: github.com/topicline/topicline/cmd/internal/topic
        history:
          files: ["**/cmd/internal/history/**", "!$test"]
          list-mode: lax
          allow: [github.com/topicline/topicline/cmd/internal/paths, github.com/topicline/topicline/cmd/internal/status, github.com/topicline/topicline/cmd/internal/text]
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal
        config:
          files: ["**/cmd/internal/config/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal/setup
            - pkg: github.com/topicline/topicline/cmd/internal/board
            - pkg: github.com/topicline/topicline/cmd/internal/line
            - pkg: github.com/topicline/topicline/cmd/internal/window
            - pkg: github.com/topicline/topicline/cmd/internal/topic
            - pkg: github.com/topicline/topicline/cmd/internal/team
        paths:
          files: ["**/cmd/internal/paths/**", "!$test"]
          list-mode: lax
          allow: [github.com/topicline/topicline/cmd/internal/paths, github.com/topicline/topicline/cmd/internal/repo, github.com/topicline/topicline/cmd/internal/status, github.com/topicline/topicline/cmd/internal/text]
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal
        repo:
          files: ["**/cmd/internal/repo/**", "!$test"]
          list-mode: lax
          allow: [github.com/topicline/topicline/cmd/internal/repo, github.com/topicline/topicline/cmd/internal/status, github.com/topicline/topicline/cmd/internal/text]
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal
        status:
          files: ["**/cmd/internal/status/**", "!$test"]
          list-mode: lax
          allow: [github.com/topicline/topicline/cmd/internal/status, github.com/topicline/topicline/cmd/internal/text]
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal
        text:
          files: ["**/cmd/internal/text/**", "!$test"]
          list-mode: lax
          allow: [github.com/topicline/topicline/cmd/internal/text]
          deny:
            - pkg: github.com/topicline/topicline/cmd/internal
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
