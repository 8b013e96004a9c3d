"""What a load test needs of the place where it runs."""

import json
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "build/release/bin"

# A line on a plot: Unix times and values.
Series = list[tuple[float, float]]


def run(*command: str | Path, **options: Any) -> str:
    """Gives a command's output. Its failure is an error that quotes it."""
    options.setdefault("timeout", 300)
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))}: {(done.stdout + done.stderr)[-2000:]}")
    return str(done.stdout)


@dataclass(frozen=True)
class Relays:
    """Two relays that follow the server and a delayed one behind them, each with a crew of its own."""

    options: str
    delay: int  # Seconds.
    spectators: str  # The options of each crew.


# For each crew of spectators, the relays that it tries in order.
SPECTATOR_CREWS = {
    "spectators-1": ["relay-1", "relay-2"],
    "spectators-2": ["relay-2", "relay-1"],
    "spectators-3": ["delayed-relay-1"],
}
RELAYS = [relays[0] for relays in SPECTATOR_CREWS.values()]


def spectator_options(relays: Relays, crew: str, url_of: Callable[[str], str]) -> str:
    joins = " ".join(f"--join {url_of(relay)}" for relay in SPECTATOR_CREWS[crew])
    return f"{relays.spectators} {joins} --seed {crew[-1]} --key-file phalanx-server.key --json"


@dataclass(frozen=True)
class Cast:
    server: str  # Options.
    bots: str
    crews: int  # Processes of bots.
    verify_after: int = 3  # Seconds for which the server must be gone before it counts as done.
    relays: Relays | None = None


class Stack(ABC):
    """A server, crews of bots and Prometheus. Members are "server", "bots-1", "bots-2" and so on,
    and with relays also those in RELAYS and SPECTATOR_CREWS."""

    server_host = "server"
    server_port = 7780
    prometheus_port = 9090
    rules = "/etc/prometheus/alerts.yml"

    @abstractmethod
    def up(self, cast: Cast) -> None: ...

    @abstractmethod
    def down(self) -> None:
        """Removes all that `up` made, however far it got."""

    @abstractmethod
    def running(self) -> set[str]: ...

    @abstractmethod
    def act(self, action: str, member: str) -> None:
        """One of kill, stop, start, pause, unpause, disconnect and connect."""

    @abstractmethod
    def output(self, member: str) -> tuple[str, str]:
        """Its results and its log, over all its lives."""

    @abstractmethod
    def verify(self) -> list[Any]:
        """The verifier's verdict on each replay."""

    @abstractmethod
    def beside_prometheus(self, *command: str) -> str:
        """Runs a command where promtool is."""

    def check_metrics(self) -> None:
        fetch = (
            f"exec 3<>/dev/tcp/{self.server_host}/{self.server_port}; "
            r"printf 'GET /metrics HTTP/1.0\r\n\r\n' >&3; text=$(sed '1,/^\r$/d' <&3); "
        )
        check = 'grep -q phalanx_tick_seconds <<<"$text" && promtool check metrics <<<"$text"'
        self.beside_prometheus("bash", "-c", fetch + check)
        self.beside_prometheus("promtool", "check", "rules", self.rules)
        self.beside_prometheus("promtool", "test", "rules", self.rules.replace(".yml", "_test.yml"))

    def query(self, expression: str, start: float, end: float) -> Series:
        span = [f"--start={start:.0f}", f"--end={end:.0f}", "--step=2s"]
        url = f"http://127.0.0.1:{self.prometheus_port}"
        answer = self.beside_prometheus("promtool", "query", "-o", "json", "range", *span, url, expression)
        points = [point for series in json.loads(answer) for point in series["values"]]
        return [(at, float(value)) for at, value in points if value != "NaN"]
