"""An OpenAI-compatible endpoint on loopback. A function writes its replies."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """A reply sent as it is, for faults. Status 0 drops the connection, and `pause` trickles."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)
    pause: float = 0  # seconds after each byte


@dataclass
class Message:
    """An assistant message. `calls` are (name, arguments) pairs; `extra` adds fields to it."""

    content: str | None = None
    calls: tuple = ()
    extra: dict = field(default_factory=dict)
    finish: str | None = None


def refusal(status, message, **headers):
    return Raw(status, {"error": {"message": message}}, headers)


def call(name, /, **arguments):
    return Message(calls=((name, arguments),))


@dataclass
class Request:
    body: dict
    headers: dict
    path: str = ""
    tokens: int = 0  # billed for it, once it is answered

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        """Everything but the system prompt."""
        return "\n".join(message.get("content") or "" for message in self.messages[1:])

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]

    @property
    def size(self):
        """About what a provider would count as prompt tokens."""
        sent = json.dumps(self.body.get("tools", ""), separators=(",", ":"))
        sent += "".join(f"{m.get('content') or ''}{m.get('tool_calls', '')}" for m in self.messages)
        return len(sent.encode()) // 4


class ScriptedEndpoint:
    """Set `script` to a function from a Request to a Raw, a Message, a string, or JSON to send as content."""

    def __init__(self, script=None):
        self.script = script
        self.requests = []
        self.errors = []
        self.surcharges = {}  # extra output tokens to bill, by the request's number from 1
        self.closed = threading.Event()  # a script that waits for this never answers
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                with contextlib.suppress(ConnectionError, json.JSONDecodeError):  # the client was killed
                    body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                    headers = {name.lower(): value for name, value in self.headers.items()}
                    reply = endpoint._answer(Request(body, headers, self.path))
                    if reply.status:
                        self._send(reply)

            def _send(self, reply):
                data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
                self.send_response(reply.status)
                headers = {"Content-Type": "application/json", "Content-Length": len(data), **reply.headers}
                for name, value in headers.items():
                    self.send_header(name, str(value))
                self.end_headers()
                size = 1 if reply.pause else len(data) + 1
                for start in range(0, len(data), size):
                    self.wfile.write(data[start : start + size])
                    if endpoint.closed.wait(reply.pause):
                        break

            def log_message(self, *args):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 256

        self._server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()
        if self.errors:
            raise self.errors[0]

    def _answer(self, request):
        self.requests.append(request)
        number = len(self.requests)
        try:
            reply = self.script(request)
        except Exception as error:  # a broken script must fail its test, not pass for a provider's fault
            self.errors.append(error)
            return Raw(400, {"error": {"message": repr(error)}})
        if isinstance(reply, Raw):
            return reply
        if not isinstance(reply, Message):
            reply = Message(reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False))
        message = {"role": "assistant", "content": reply.content, **reply.extra}
        if reply.calls:
            message["tool_calls"] = [
                {
                    "id": f"call_{number}_{index}",
                    "type": "function",
                    "function": {
                        "name": name,
                        "arguments": args if isinstance(args, str) else json.dumps(args),
                    },
                }
                for index, (name, args) in enumerate(reply.calls)
            ]
        written = len(f"{reply.content or ''}{reply.calls or ''}".encode()) // 4
        written += self.surcharges.get(number, 0)
        request.tokens = request.size + written
        finish = reply.finish or ("tool_calls" if reply.calls else "stop")
        usage = {"prompt_tokens": request.size, "completion_tokens": written, "total_tokens": request.tokens}
        choice = {"index": 0, "message": message, "finish_reason": finish}
        head = {"id": f"reply-{number}", "object": "chat.completion", "created": 0, "model": "scripted"}
        return Raw(200, {**head, "choices": [choice], "usage": usage})
