"""Joins a server through the C interface, with nothing but ctypes, and marches a squad ten metres north.

usage: python3 play.py LIBRARY URL lockstep|streamed
"""

import base64
import json
import sys
import time
import urllib.request
from collections.abc import Callable
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    byref,
    c_char_p,
    c_double,
    c_float,
    c_int32,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
    cast,
    memmove,
    sizeof,
)
from typing import Any, TypeVar

T = TypeVar("T")
TokenCallback = CFUNCTYPE(c_int32, c_void_p, c_void_p)
SHORT_BUFFER = -3
PLAYING, FAILED = 2, 4
NO_ART = 1


def struct(*groups: tuple[str, Any]) -> Any:
    """A struct of phalanx/client.h. Each group is some members' names and their type."""
    fields = [(name, kind) for names, kind in groups for name in names.split()]
    return type("Struct", (Structure,), {"_fields_": fields})


List = struct(("items", c_void_p), ("item_size capacity count", c_uint32))
Options = struct(
    ("size flags", c_uint32),
    ("user", c_void_p),
    ("token", TokenCallback),
    ("parallel_for", c_void_p),
    ("events language cache_folder", c_char_p),
    ("patience", c_float),
    ("most_ticks", c_uint32),
)
Standing = struct(
    ("size state", c_uint32),
    ("error", c_char_p),
    ("lockstep slot team winner tick tick_rate art_missing", c_uint32),
    ("round_trip", c_float),
    ("bytes_received hashes_checked desyncs corrections", c_uint64),
)
Argument = struct(("name", c_char_p), ("value", c_double))
Squad = struct(("squad unit alive is_hero fighting", c_uint32), ("centre", c_float * 2))
Event = struct(
    ("name text", c_char_p),
    ("values", POINTER(c_double)),
    ("value_count kind tick agent", c_uint32),
    ("position", c_float * 3),
    ("reserved", c_uint32),
)
# This script wants none of a frame's members, and any size that is large enough will do.
Frame = struct(("size", c_uint32), ("rest", c_double * 32))
Instance = struct(
    ("position frames", c_float * 3),
    ("weights", c_uint8 * 2),
    ("glow dissolve ice fire poison health", c_uint8),
    ("yaw", c_uint16),
    ("team flags", c_uint8),
    ("agent", c_uint32),
    ("squad unit", c_uint16),
)
Batch = struct(("instances", POINTER(Instance)), ("count figure level reserved", c_uint32))


class PhalanxError(Exception):
    """Its arguments are the cause and the status."""


class Client:
    def __init__(self, library: str, token: Callable[[], bytes], events: str = "") -> None:
        def give_token(_user: int, place: int) -> int:
            try:
                memmove(place, token(), 2048)
            except Exception as error:  # It cannot pass through the library.
                print(f"no token: {error}", file=sys.stderr)
                return -1
            return 1

        self._library = CDLL(library)
        self._library.phalanx_last_error.restype = c_char_p
        self._callback = TokenCallback(give_token)  # It must outlive the client.
        self._handle = c_void_p()
        options = Options(sizeof(Options), NO_ART, token=self._callback, events=events.encode())
        self._check(self._library.phalanx_create(byref(options), byref(self._handle)))

    def _check(self, status: int) -> None:
        if status != 0:
            raise PhalanxError(self._library.phalanx_last_error().decode(), status)

    def call(self, name: str, *arguments: Any) -> None:
        self._check(self._library[f"phalanx_{name}"](self._handle, *arguments))

    def get(self, name: str, kind: Any, *arguments: Any) -> list[Any]:
        """Asks for a list's count, and then for its items."""
        wanted = List(item_size=sizeof(kind))
        try:
            self.call(f"get_{name}", *arguments, byref(wanted))
        except PhalanxError as error:
            if error.args[1] != SHORT_BUFFER:
                raise
        items = (kind * wanted.count)()
        self.call(f"get_{name}", *arguments, byref(List(cast(items, c_void_p), sizeof(kind), len(items))))
        return list(items)

    def standing(self) -> Any:
        standing = Standing(sizeof(Standing))
        self.call("get_standing", byref(standing))
        return standing

    def order(self, command: str, **values: float) -> None:
        arguments = (Argument * len(values))(*((name.encode(), value) for name, value in values.items()))
        self.call("order", command.encode(), arguments, len(values), None)

    def agents(self) -> list[Any]:
        self.call("draw", None, byref(Frame(sizeof(Frame))))
        batches = self.get("batches", Batch)
        return [Instance.from_buffer_copy(one) for b in batches for one in b.instances[: b.count]]

    def play_until(self, look: Callable[[], T | None], seconds: float = 60) -> T:
        """Polls until the client is playing and `look` gives something true."""
        for _ in range(int(seconds * 100)):
            self.call("poll")
            standing = self.standing()
            if standing.state == FAILED:
                raise PhalanxError(standing.error.decode(), 0)
            if standing.state >= PLAYING and (found := look()):
                return found
            time.sleep(0.01)
        raise TimeoutError


def request_token(url: str, mode: str) -> bytes:
    body = json.dumps({"name": "python", "mode": mode}).encode()
    request = urllib.request.Request(f"{url}/v1/join", body, {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=10) as answer:
        return base64.b64decode(json.load(answer)["token"])


def main(library: str, url: str, mode: str) -> None:
    client = Client(library, lambda: request_token(url, mode))
    squad = client.play_until(lambda: [one for one in client.get("squads", Squad) if not one.is_hero])[0]
    team = client.standing().team

    def northing() -> float:
        members = [one for one in client.agents() if (one.team, one.squad) == (team, squad.squad)]
        return float(sum(one.position[1] for one in members) / max(len(members), 1))

    start = client.play_until(northing)
    client.order("move", squad=squad.squad, x=squad.centre[0], y=start + 10)
    client.play_until(lambda: northing() > start + 9)
    print(f"squad {squad.squad} marched from y = {start:.1f} to y = {northing():.1f}")
    client.call("destroy")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except PhalanxError as failure:
        sys.exit(f"error: {failure.args[0]}")
