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
      # Imports point down the table in docs/architecture.md. Each rule denies
      # ofb's own packages, then allows its layer and those below. Tests may look up.
      rules:
        internal:
          files: ["${config-path}/internal/**", "!$test"]
          list-mode: lax
          deny: &own [{ pkg: github.com/ofb-project/ofb, desc: imports point one way (see docs/architecture.md) }]
          allow:
            - github.com/ofb-project/ofb/internal
        record:
          files: ["${config-path}/record/**", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/internal
            - github.com/ofb-project/ofb/record
        contract:
          files: ["${config-path}/browser/**", "${config-path}/login/**", "${config-path}/guard/**", "${config-path}/tasks/*.go", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/internal
            - github.com/ofb-project/ofb/record
            - github.com/ofb-project/ofb/browser
        verify:
          files: ["${config-path}/verify/**", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/internal
            - github.com/ofb-project/ofb/record
            - github.com/ofb-project/ofb/guard
            - github.com/ofb-project/ofb/tasks$
            - github.com/ofb-project/ofb/tasks/memory
        harness:
          files: ["${config-path}/harness/**", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/internal
            - github.com/ofb-project/ofb/record
            - github.com/ofb-project/ofb/browser
            - github.com/ofb-project/ofb/guard
            - github.com/ofb-project/ofb/tasks$
            - github.com/ofb-project/ofb/tasks/memory
            - github.com/ofb-project/ofb/verify
            - github.com/ofb-project/ofb/harness
        agents:
          files: ["${config-path}/agents/**", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/internal
            - github.com/ofb-project/ofb/record
            - github.com/ofb-project/ofb/browser
            - github.com/ofb-project/ofb/guard
            - github.com/ofb-project/ofb/tasks$
            - github.com/ofb-project/ofb/tasks/memory
            - github.com/ofb-project/ofb/verify
            - github.com/ofb-project/ofb/harness
            - github.com/ofb-project/ofb/agents
        tasks:
          files: ["${config-path}/tasks/*/**", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/internal
            - github.com/ofb-project/ofb/record
            - github.com/ofb-project/ofb/browser
            - github.com/ofb-project/ofb/guard
            - github.com/ofb-project/ofb/login
            - github.com/ofb-project/ofb/tasks
            - github.com/ofb-project/ofb/verify
        baselines:
          files: ["${config-path}/baselines/**", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/internal
            - github.com/ofb-project/ofb/record
            - github.com/ofb-project/ofb/browser
            - github.com/ofb-project/ofb/guard
            - github.com/ofb-project/ofb/tasks
            - github.com/ofb-project/ofb/verify
            - github.com/ofb-project/ofb/harness
            - github.com/ofb-project/ofb/baselines
        eval: # it knows no game, but reports count actions by their kind
          files: ["${config-path}/eval/*.go", "${config-path}/eval/bundle/**", "${config-path}/eval/queue/**", "${config-path}/eval/rating/**", "${config-path}/eval/report/**", "${config-path}/eval/stats/**", "${config-path}/eval/suite/**", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/internal
            - github.com/ofb-project/ofb/record
            - github.com/ofb-project/ofb/guard
            - github.com/ofb-project/ofb/tasks$
            - github.com/ofb-project/ofb/tasks/memory
            - github.com/ofb-project/ofb/tasks/openfront/action
            - github.com/ofb-project/ofb/verify
            - github.com/ofb-project/ofb/harness
            - github.com/ofb-project/ofb/agents
            - github.com/ofb-project/ofb/eval
        eval-tools: # import, verify, probe and bench read the game's files or play it
          files: ["${config-path}/eval/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/ofb-project/ofb/viewer, desc: it stands on eval }, { pkg: github.com/ofb-project/ofb/train, desc: it stands on eval }]
        train:
          files: ["${config-path}/train/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/ofb-project/ofb/viewer, desc: it stands above train }]
        viewer:
          files: ["${config-path}/viewer/**", "!$test"]
          list-mode: lax
          deny: *own
          allow:
            - github.com/ofb-project/ofb/internal
            - github.com/ofb-project/ofb/record
            - github.com/ofb-project/ofb/eval/files
            - github.com/ofb-project/ofb/eval/report
            - github.com/ofb-project/ofb/tasks/openfront
        binary:
          files: ["!$test", "!**/*test/**"]
          list-mode: lax
          deny: [{ pkg: github.com/ofb-project/ofb/agents/model/modeltest, desc: it is for tests }]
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
