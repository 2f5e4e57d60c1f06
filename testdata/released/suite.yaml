name: released
scenarios: [brief.yaml]
seeds: 1
conditions:
  - agent: greedy
  - name: mock
    model: mock-1
    base_url: http://127.0.0.1:18471/v1
    input_price: 1
    output_price: 4
  - name: program
    agent: exec:python3 expander.py
  - name: versioned program
    agent: exec:python3 expander.py
    agent_version: "1"
  - name: mock visual
    model: mock-1
    base_url: http://127.0.0.1:18471/v1
    mode: visual
    image_width: 160
    input_price: 1
    output_price: 4
