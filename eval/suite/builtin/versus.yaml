# Short matches of four seats, with talk. The scripted agents are fixed anchors; --model or --agent adds yours.
seats: 4
scenarios: [versus-1, versus-2, versus-3, versus-4]
seeds: 1
conditions:
  - agent: greedy
  - agent: random
  - agent: hold
