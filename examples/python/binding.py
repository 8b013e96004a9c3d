"""The part of phalanx/client.h that these examples use, with nothing but ctypes."""

import sys
import time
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
    string_at,
)
from typing import Any, Self, TypeVar

T = TypeVar("T")
TokenCallback = CFUNCTYPE(c_int32, c_void_p, c_void_p)
TOKEN_BYTES = 2048
NONE = 0xFFFFFFFF
SHORT_BUFFER, FULL = -3, -7
PLAYING, FAILED = 2, 4
ENDED = 3
NO_ART = 1
JOIN_LOCKSTEP, JOIN_SPECTATE = 1, 2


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
HostOptions = struct(
    ("size flags", c_uint32),
    ("user", c_void_p),
    ("build scenario load", c_char_p),
    ("seed", c_uint64),
    ("record listen public_address", c_char_p),
    ("send parallel_for log", c_void_p),
    ("min_players reserved", c_uint32),
)
HostStanding = struct(
    ("size phase", c_uint32),
    ("error", c_char_p),
    ("hash", c_uint64),
    ("tick winner clients port", c_uint32),
)
Join = struct(("size flags", c_uint32), ("name slot rejoin", c_char_p))
Grant = struct(("size slot", c_uint32), ("token", c_void_p), ("rejoin", c_char_p))


class PhalanxError(Exception):
    """Its arguments are the cause and the status."""


class Handle:
    """A client or a host: the first argument of the functions whose names start with PREFIX."""

    PREFIX = "phalanx_"

    def __init__(self, library: str) -> None:
        self._path = library
        self._library = CDLL(library)
        self._library.phalanx_last_error.restype = c_char_p
        self._handle = c_void_p()

    def _check(self, status: int) -> None:
        if status != 0:
            raise PhalanxError(self._library.phalanx_last_error().decode(), status)

    def call(self, name: str, *arguments: Any) -> None:
        self._check(self._library[self.PREFIX + name](self._handle, *arguments))


class Client(Handle):
    _callback: Any  # It must outlive the client.

    @classmethod
    def connect(cls, library: str, token: Callable[[], bytes], events: str = "") -> Self:
        def give_token(_user: int, place: int) -> int:
            try:
                if len(given := token()) != TOKEN_BYTES:
                    raise ValueError(f"it has {len(given)} bytes, and not {TOKEN_BYTES}")
                memmove(place, given, TOKEN_BYTES)
            except Exception as error:  # It cannot pass through the library.
                print(f"no token: {error}", file=sys.stderr)
                return -1
            return 1

        client = cls(library)
        client._callback = TokenCallback(give_token)
        options = Options(sizeof(Options), NO_ART, token=client._callback, events=events.encode())
        client._check(client._library.phalanx_create(byref(options), byref(client._handle)))
        return client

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


def encoded(members: dict[str, Any]) -> dict[str, Any]:
    return {name: value.encode() if isinstance(value, str) else value for name, value in members.items()}


class Host(Handle):
    """A match in this process. Keyword arguments are members of phalanx_host_options or phalanx_join."""

    PREFIX = "phalanx_host_"

    def __init__(self, library: str, **options: Any) -> None:
        super().__init__(library)
        given = HostOptions(sizeof(HostOptions), **encoded(options))
        self._check(self._library.phalanx_host_create(byref(given), byref(self._handle)))

    def standing(self) -> Any:
        standing = HostStanding(sizeof(HostStanding))
        self.call("get_standing", byref(standing))
        return standing

    def join(self, **join: Any) -> Client:
        client = Client(self._path)
        options = Options(sizeof(Options), NO_ART)
        self.call("join", byref(Join(sizeof(Join), **encoded(join))), byref(options), byref(client._handle))
        return client

    def admit(self, **join: Any) -> tuple[bytes, str, int]:
        """A token for a client on another machine, its secret for rejoining, and its slot or NONE."""
        grant = Grant(sizeof(Grant))
        self.call("admit", byref(Join(sizeof(Join), **encoded(join))), byref(grant))
        return string_at(grant.token, TOKEN_BYTES), grant.rejoin.decode(), grant.slot
