version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Rows).Close
        - (*github.com/gofrs/flock.Flock).Close
        - (github.com/ofb-project/ofb/tasks.Session).Close
    gocognit:
      min-complexity: 25
    gosec:
      # ofb opens the files and runs the programs that its user names, and its
      # random numbers are seeded play and jitter, never keys.
      excludes: [G104, G115, G204, G304, G404, G702, G703]
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true
    depguard:
      # Imports point one way; docs/architecture.md draws it. Each rule denies
      # ofb's own packages, then allows those below the layer. Tests may look up.
      rules:
        leaves:
          files: ["**/internal/record/**", "**/internal/secret/**", "**/internal/config/**", "!$test"]
          list-mode: lax
          deny: &own [{ pkg: github.com/ofb-project/ofb, desc: imports point one way (see .golangci.yml) }]
        drivers:
          files: ["${config-path}/browser/*.go", "**/internal/model/*.go", "**/internal/store/**", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/internal/child
            - github.com/ofb-project/ofb/internal/config
            - github.com/ofb-project/ofb/internal/jsonlimit
            - github.com/ofb-project/ofb/internal/record
            - github.com/ofb-project/ofb/internal/secret
        contract:
          files: ["${config-path}/tasks/*.go", "${config-path}/guard/**", "${config-path}/verify/**", "${config-path}/login/**", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/browser
            - github.com/ofb-project/ofb/internal/config
            - github.com/ofb-project/ofb/internal/record
            - github.com/ofb-project/ofb/internal/secret
        no-game-or-site:
          files: ["**/internal/harness/**", "**/internal/viewer/**", "**/internal/outside/**", "**/internal/whatif/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/ofb-project/ofb/tasks/, desc: only cmd wires in a task }
            - { pkg: github.com/ofb-project/ofb/baselines, desc: only cmd wires in an agent }
            - { pkg: github.com/ofb-project/ofb/login, desc: only a task logs in }
        loop:
          files: ["**/internal/harness/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/ofb-project/ofb/internal/eval, desc: it stands on the loop }
            - { pkg: github.com/ofb-project/ofb/internal/viewer, desc: it stands on the loop }
        eval:
          files: ["**/internal/eval/**", "!$test"]
          list-mode: lax
          allow: [github.com/ofb-project/ofb/tasks/openfront/scenario] # plain settings, which a suite lists
          deny:
            - { pkg: github.com/ofb-project/ofb/tasks/, desc: only cmd wires in a task }
            - { pkg: github.com/ofb-project/ofb/baselines, desc: only cmd wires in an agent }
        tasks:
          files: ["${config-path}/tasks/**", "${config-path}/baselines/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/ofb-project/ofb/internal/harness, desc: a task knows only the contract }
            - { pkg: github.com/ofb-project/ofb/internal/eval, desc: a task knows only the contract }
            - { pkg: github.com/ofb-project/ofb/internal/viewer, desc: a task knows only the contract }
            - { pkg: github.com/ofb-project/ofb/internal/model, desc: only the loop asks a model }
        records:
          # The upvote task keeps a ledger, which outlives its runs.
          files: ["${config-path}/tasks/**", "${config-path}/baselines/**", "!${config-path}/tasks/hackernews/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/ofb-project/ofb/internal/store, desc: only the loop records }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - { path: _test\.go, linters: [gosec] }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/ofb-project/ofb]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
