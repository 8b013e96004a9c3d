#!/usr/bin/env python3
"""A matchmaker for one match of two against two, which uses nothing but the server's HTTP routes.

    phalanx keygen server.key
    phalanx-server --key-file server.key &
    examples/matchmaker/matchmaker.py server.key &
    for name in ada ben cy dee; do phalanx-client-sim --join http://127.0.0.1:7790 --name $name & done

Players ask it for a token as they would ask a server. It knows them by name alone, where a real one
would check who they are. Given --standby, it promotes that server when the origin stops answering.
"""

import argparse
import contextlib
import json
import sys
import threading
import time
import tomllib
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

SLOTS = ["red-1", "blue-1", "red-2", "blue-2"]
# An origin that has not answered for this long is taken to be gone. A real matchmaker would also have
# the orchestrator stop it, as it may only be cut off.
PATIENCE_SECONDS = 1


class Matchmaker:
    def __init__(self, servers: list[str], admin_token: str, match: dict[str, Any]) -> None:
        self.servers = servers
        self.origin = servers[0]
        self.headers = {"Authorization": f"Bearer {admin_token}", "Content-Type": "application/json"}
        self.match = match
        self.roster: list[dict[str, str]] = []
        self.grants: dict[str, Any] = {}
        self.changed = threading.Condition()
        self.callers = ThreadPoolExecutor(64)

    def call(self, path: str, body: Any = None, server: str = "", seconds: float = 60) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request((server or self.origin) + path, data, self.headers)

        def ask() -> Any:
            with urllib.request.urlopen(request, timeout=seconds) as response:
                return json.load(response)

        # A socket's timeout leaves out the name lookup, which for a lost machine can take many seconds.
        return self.callers.submit(ask).result(seconds)

    def join(self, name: str, mode: str) -> Any:
        """Queues a newcomer until the match is made. One who comes back gets a new token."""
        with self.changed:
            if not self.grants:
                if all(player["name"] != name for player in self.roster):
                    if len(self.roster) == len(SLOTS):
                        return {"error": "the match is full"}
                    self.roster.append({"name": name, "mode": mode, "slot": SLOTS[len(self.roster)]})
                    self.changed.notify_all()
                self.changed.wait_for(lambda: name in self.grants)
                return self.grants[name]
        if name not in self.grants:
            return {"error": "the match is full"}
        asked = {"name": name, "mode": mode, "rejoin": self.grants[name]["rejoin"]}
        # The new secret has the origin's epoch, which no earlier origin accepts.
        self.grants[name] = self.call("/v1/join", asked, seconds=PATIENCE_SECONDS)
        return self.grants[name]

    def fail_over(self) -> None:
        """Promotes a standby that is in sync. Each of the others refuses."""
        for server in [other for other in self.servers if other != self.origin]:
            with contextlib.suppress(OSError):
                promoted = self.call("/v1/admin/promote", {}, server)
                self.origin = server
                print(f"promoted {server}: {json.dumps(promoted)}", file=sys.stderr, flush=True)
                return

    def await_end(self) -> None:
        answered = time.monotonic()
        has_standby = False  # A standby that the origin has dropped may not know that.
        while True:
            try:
                status = self.call("/v1/status", seconds=PATIENCE_SECONDS)
                if status["phase"] == "ended":
                    return
                answered, has_standby = time.monotonic(), status.get("standbys", 0) > 0
            except OSError:
                if time.monotonic() - answered > 60:
                    raise
                if has_standby and time.monotonic() - answered > PATIENCE_SECONDS:
                    self.fail_over()
            time.sleep(0.2)

    def run(self) -> Any:
        with self.changed:
            self.changed.wait_for(lambda: len(self.roster) == len(SLOTS))
            made = self.call("/v1/admin/match", self.match | {"roster": self.roster})
            self.grants = {player["name"]: player for player in made["players"]}
            self.changed.notify_all()
        self.await_end()
        result = self.call("/v1/result")
        self.call("/v1/admin/stop", {})
        return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("key_file", type=Path)
    parser.add_argument("--server", default="http://127.0.0.1:7780")
    parser.add_argument("--standby", action="append", default=[], metavar="URL", help="may be repeated")
    parser.add_argument("--host", default="127.0.0.1", help="where players ask")
    parser.add_argument("--port", type=int, default=7790)
    parser.add_argument("--ticks", type=int, help="cut the match short")
    options = parser.parse_args()
    admin_token = tomllib.loads(options.key_file.read_text())["admin"]
    match = {"scenario": "skirmish", "ticks": options.ticks}
    matchmaker = Matchmaker([options.server, *options.standby], admin_token, match)

    class JoinHandler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                answer = matchmaker.join(asked["name"], asked.get("mode", "streamed"))
            except urllib.error.HTTPError as refusal:
                answer = json.load(refusal)
            except OSError:
                answer = {"error": "the match's server does not answer; ask again"}
            self.send_response(409 if "error" in answer else 200)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    listener = ThreadingHTTPServer((options.host, options.port), JoinHandler)
    print(f"players join at http://{options.host}:{listener.server_port}", file=sys.stderr, flush=True)
    threading.Thread(target=listener.serve_forever, daemon=True).start()
    try:
        print(json.dumps(matchmaker.run(), indent=2))
    except urllib.error.HTTPError as refusal:
        sys.exit(f"the server refused: {json.load(refusal)['error']}")
    except OSError as failure:
        sys.exit(f"no server answers at {matchmaker.origin}: {failure}")


if __name__ == "__main__":
    main()
