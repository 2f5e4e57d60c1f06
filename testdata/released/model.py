"""A mock model. Its second call is rate limited and its third reply is prose. The model "stuck" stops answering after one call."""
import collections
import http.server
import json
import pathlib
import threading

calls = collections.Counter()


def reply(request):
    fields = request["response_format"]["json_schema"]["schema"]["properties"]
    if "command" in fields:
        clicked = request["messages"][-1]["content"][0]["text"].endswith('"click"]')
        return {"note": "done", "command": "done"} if clicked else {"note": "click", "command": "click", "x": 80, "y": 45}
    ids = [i for i in fields["action1"]["enum"] if i.startswith("expand:")] or ["hold:1"]
    return {"strategy": "Take empty land.", "action1": ids[0], "action2": "hold:2"}


class Model(http.server.BaseHTTPRequestHandler):
    def send(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        self.send(200, "application/json", json.dumps({"data": [{"id": "mock-1"}, {"id": "stuck"}]}))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        name = request["model"]
        calls[name] += 1
        if name == "stuck" and calls[name] > 1:
            pathlib.Path("stuck").touch()
            threading.Event().wait()
        if calls[name] == 2:
            return self.send(429, "application/json", json.dumps({"error": {"message": "Slow down."}}))
        text = "I shall expand." if calls[name] == 3 else json.dumps(reply(request))
        chunks = [
            {"model": name, "choices": [{"index": 0, "delta": {"content": text}, "finish_reason": "stop"}]},
            {"model": name, "choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 50}},
        ]
        self.send(200, "text/event-stream", "".join(f"data: {json.dumps(c)}\n\n" for c in chunks) + "data: [DONE]\n\n")

    def log_message(self, *_):
        pass


http.server.ThreadingHTTPServer(("127.0.0.1", 18471), Model).serve_forever()
