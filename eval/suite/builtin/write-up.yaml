# One model with the harness, and from screenshots with and without a manual.
scenarios: [japan-v5]
trials: 10
conditions:
  - mode: harness
  - mode: visual
  - mode: visual
    manual: true
