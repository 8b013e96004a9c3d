"""A listen server: hosts a battle on loopback, and admits whoever asks at POST /v1/join.

That is phalanx-server's route, so play.py, phalanx-viewer --join and phalanx-client-sim --join can all join.
A game would hand out the tokens through its own lobby. The battle starts once PLAYERS have loaded.

usage: python3 listen.py LIBRARY BUILD_FOLDER HTTP_PORT PLAYERS
"""

import base64
import json
import sys
import threading
import time
from ctypes import c_double
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from binding import ENDED, FULL, JOIN_LOCKSTEP, JOIN_SPECTATE, NONE, Host, PhalanxError

MOST_BODY_BYTES = 8192
MODES = {"streamed": 0, "lockstep": JOIN_LOCKSTEP}
FAREWELL_SECONDS = 1  # For the result to reach the players.


class JoinServer(ThreadingHTTPServer):
    def __init__(self, port: int, host: Host) -> None:
        super().__init__(("127.0.0.1", port), JoinHandler)
        self.host = host
        self.lock = threading.Lock()  # One thread at a time may use a host.


class JoinHandler(BaseHTTPRequestHandler):
    server: JoinServer
    timeout = 10

    def do_POST(self) -> None:
        try:
            status, answer = (
                (200, self.admit()) if self.path == "/v1/join" else (404, {"error": "no such route"})
            )
        except PhalanxError as refusal:
            status, answer = 409 if refusal.args[1] == FULL else 403, {"error": refusal.args[0]}
        except (ValueError, KeyError, AttributeError, TypeError) as fault:
            status, answer = 400, {"error": f"the request is malformed: {fault}"}
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def admit(self) -> dict[str, Any]:
        size = int(self.headers.get("Content-Length", 0))
        if not 0 <= size <= MOST_BODY_BYTES:
            raise ValueError(f"its body may have {MOST_BODY_BYTES} bytes")
        request = json.loads(self.rfile.read(size))
        flags = MODES[request.get("mode", "streamed")] | (JOIN_SPECTATE if request.get("spectate") else 0)
        # Always bytes: ctypes would take a number for an address.
        texts = {key: request.get(key, "").encode() for key in ("name", "slot", "rejoin")}
        with self.server.lock:
            token, rejoin, slot = self.server.host.admit(flags=flags, **texts)
        # phalanx-server gives the slot's name, but its clients ask only whether there is one.
        return {
            "token": base64.b64encode(token).decode(),
            "rejoin": rejoin,
            "slot": None if slot == NONE else str(slot),
        }


def main(library: str, build: str, port: str, players: str) -> None:
    host = Host(library, build=build, listen="127.0.0.1:0", min_players=int(players))
    server = JoinServer(int(port), host)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"join at http://127.0.0.1:{server.server_port}", flush=True)

    before = last_playing = time.monotonic()
    while before < last_playing + FAREWELL_SECONDS:
        time.sleep(0.005)
        now = time.monotonic()
        with server.lock:
            host.call("run", c_double(now - before))
            standing = host.standing()
        before = now
        if standing.phase != ENDED:
            last_playing = now

    print(f"the battle ended at tick {standing.tick}")
    server.lock.acquire()  # For good, as a late request must not reach a host that is gone.
    host.call("destroy")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except PhalanxError as failure:
        sys.exit(f"error: {failure.args[0]}")
