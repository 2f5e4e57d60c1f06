"""An exec: agent that expands, and at decision 1 first names an entry that is on no menu."""
import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "decide":
        ids = [entry["id"] for entry in message["menu"] if entry["id"].startswith("expand:")] or ["hold:1"]
        first = "nuke:all" if message["decision"] == 1 and "refused" not in message else ids[-1]
        usage = {"cost_usd": 0.001, "prompt_tokens": 10, "completion_tokens": 2}
        print(json.dumps({"id": message["id"], "strategy": "Grow.", "action1": first, "action2": "hold:2", "usage": usage}), flush=True)
