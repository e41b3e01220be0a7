"""Servers on loopback for the clients to talk to."""

import json
import math
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest
from jevcompat import mock

from tests.eval.models.samples import evaluate


@dataclass
class Http:
    """A reply other than 200 with a JSON body. With no status, the server hangs up."""

    status: int | None
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Server:
    url: str
    bodies: list = field(default_factory=list)
    paths: list = field(default_factory=list)
    keys: list = field(default_factory=list)


class Servers:
    def __init__(self):
        self._running = []

    def scripted(self, respond):
        """Answers each request with `respond(body)`, or with the next of a list, whose last repeats."""
        if isinstance(respond, list):
            script = list(respond)
            return self.scripted(lambda _body: script.pop(0) if len(script) > 1 else script[0])

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                server.bodies.append(body)
                server.paths.append(self.path)
                server.keys.append(self.headers["Authorization"])
                reply = respond(body)
                reply = reply if isinstance(reply, Http) else Http(200, reply)
                if reply.status is None:
                    return
                with suppress(ConnectionError):
                    self.send_response(reply.status)
                    for name, value in reply.headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    if isinstance(reply.body, Iterator):
                        self.wfile.writelines(reply.body)
                        return
                    text = reply.body if isinstance(reply.body, str) else json.dumps(reply.body)
                    self.wfile.write(text.encode())

            def log_message(self, *_):
                pass

        server = Server(self._start(ThreadingHTTPServer(("127.0.0.1", 0), Handler)))
        return server

    def jevcompat(self, config=None):
        """The URL of a System One server that others wrote."""
        return self._start(mock.make_server(config or mock.MockConfig()))

    def stop(self):
        while self._running:
            server = self._running.pop()
            server.shutdown()
            server.server_close()

    def _start(self, server):
        server.socket.listen(64)
        Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        self._running.append(server)
        return f"http://127.0.0.1:{server.server_port}"


@pytest.fixture(autouse=True)
def servers(monkeypatch, tmp_path):
    """Also keeps the developer's own keys, addresses and folder out of the test."""
    for name in list(os.environ):
        if name.startswith(("TYPESAFE_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    running = Servers()
    yield running
    running.stop()


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The pauses between tries, noted and not taken."""
    noted = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=noted.append))
    monkeypatch.setattr("jevc.eval.models.usage.perf_counter", lambda: 0)  # so that two runs save the same
    return noted


@pytest.fixture
def ask(jevc, servers):
    """Run `eval` against a scripted chat server. Gives the run, and the requests that it made."""

    def run(respond, *more):
        server = servers.scripted(respond)
        return evaluate(jevc, "openai:m", "--base-url", server.url, "--concurrency", 1, *more), server.bodies

    return run


def completion(text="", *, odds=None, finish="stop", **more):
    """A chat reply. `odds` are the likeliest first tokens, as (token, probability)."""
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish, "logprobs": None}
    if odds is not None:
        top = [{"token": token, "logprob": math.log(p)} for token, p in odds]
        choice["logprobs"] = {"content": [{"token": text, "top_logprobs": top}]}
    return {"choices": [choice], **more}


def start_jevc(*arguments):
    """In a process of its own, to be killed."""
    command = [sys.executable, "-m", "jevc", *map(str, arguments)]
    # A test run in the background ignores Ctrl-C, and would hand that down.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=listen
    )
