# Two short matches, to check a set-up.
scenarios: [smoke]
seeds: 1
