"""Each load test: who plays, what goes wrong, and what must hold."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .stack import Cast, Series


@dataclass
class Outcome:
    matches: list[Any]  # What the server printed for each.
    crews: list[Any]  # What each run of bots printed.
    replays: list[Any]
    log: str
    plots: dict[str, Series]
    playing_seconds: float  # From the first tick to the end of the last match.

    def bots(self, key: str) -> float:
        return float(sum(crew[key] for crew in self.crews))

    def streamed(self, key: str) -> float:
        """The mean over the streamed bots."""
        parts = [crew["streamed"] for crew in self.crews]
        clients = sum(part["clients"] for part in parts)
        return float(sum(part[key] * part["clients"] for part in parts) / max(clients, 1))

    def memory_growth(self) -> float:
        """The last quarter's median over the second's, which leaves out the warming up."""
        values = [value for _, value in self.plots["Resident memory, MB"]]
        quarter = len(values) // 4
        return statistics.median(values[-quarter:]) / statistics.median(values[quarter : 2 * quarter])


@dataclass(frozen=True)
class Target:
    """A figure, and its bounds if it has any."""

    name: str
    measure: Callable[[Any], float]
    least: float = float("-inf")
    most: float = float("inf")


@dataclass(frozen=True)
class Profile:
    cast: Cast
    seconds: int  # The server is stopped then, if it has not finished.
    targets: list[Target]
    faults: list[tuple[int, str, str]] = field(default_factory=list)  # Seconds in, action, member.
    bots_return: bool = False  # A crew that has left is started again.


def tick_ms(percentile: str) -> Callable[[Outcome], float]:
    return lambda run: max(match["tick_ms"][percentile] for match in run.matches)


def clients(count: int) -> list[Target]:
    return [
        Target("Bots that played", lambda run: run.bots("connected"), count),
        Target("Bots dropped", lambda run: run.bots("dropped"), most=0),
    ]


def ticks(count: int) -> Target:
    return Target("Ticks", lambda run: sum(match["ticks"] for match in run.matches), count)


SOUND = [
    Target("Replays that verify", lambda run: sum(r["status"] == "ok" for r in run.replays), 1),
    Target("Replays that do not", lambda run: sum(r["status"] != "ok" for r in run.replays), most=0),
    Target("Desyncs", lambda run: run.bots("desyncs"), most=0),
    Target("Scrapes by Prometheus", lambda run: len(run.plots["Clients"]), 1),
    Target("Median tick, ms", tick_ms("p50")),
    Target("Late ticks", lambda run: sum(match["late_ticks"] for match in run.matches)),
    Target("Agents in a streamed view", lambda run: run.streamed("mean_visible")),
    Target("To each streamed bot, kbit/s", lambda run: run.streamed("down_kbit_s")),
]
CHECKED = Target("Hashes checked by bots", lambda run: run.bots("hashes_checked"), 1)
P99 = Target("99th-percentile tick, ms", tick_ms("p99"))
UPDATES = Target("Updates a second", lambda run: run.streamed("update_hz"))
MIXED = "--lockstep 1 --streamed 3"
# With their usual health, two thirds of `field` die in two minutes and the load fades.
HARDY = " ".join(
    f"--set units.{unit}.health={health}"
    for unit, health in {"swordsman": 160, "spearman": 160, "archer": 112, "cavalry": 320}.items()
)

PROFILES = {
    "smoke": Profile(
        Cast("skirmish --min-players 8 --ticks 450", MIXED, 2),
        120,
        [ticks(450), *clients(8), CHECKED, *SOUND, P99, UPDATES],
    ),
    "full": Profile(
        Cast(
            f"field {HARDY} --min-players 256 --ticks 3600 --threads 1", "--streamed 128 --view-radius 36", 2
        ),
        420,
        [
            ticks(3600),
            Target("Ticks a second", lambda run: run.matches[0]["ticks"] / run.playing_seconds, 29.9),
            Target(P99.name, P99.measure, most=33),
            Target(UPDATES.name, UPDATES.measure, 9.5),
            Target(
                "Updates a second, to the least served",
                lambda run: min(c["streamed"]["least_update_hz"] for c in run.crews),
                9.5,
            ),
            Target("Agents in view, to be about 2,000", lambda run: run.streamed("mean_visible"), 1800),
            Target(
                "Share alive at the end",
                lambda run: sum(run.matches[0]["alive"].values()) / run.matches[0]["agents"],
                0.5,
            ),
            *clients(256),
            *(target for target in SOUND if "view" not in target.name),
        ],
    ),
    "bad-network": Profile(
        Cast(
            "skirmish --min-players 16 --ticks 1800",
            "--lockstep 1 --streamed 7 --rtt 250 --jitter 60 --loss 10",
            2,
        ),
        240,
        [ticks(1800), *clients(16), CHECKED, *SOUND, P99, Target(UPDATES.name, UPDATES.measure, 7)],
    ),
    "chaos": Profile(
        Cast("skirmish --min-players 12 --ticks 2400 --client-timeout 3", MIXED, 3, verify_after=15),
        300,
        [
            ticks(2400),
            Target("Resumes", lambda run: run.log.count("resuming "), 2),
            Target(
                "Crews that saw the last tick", lambda run: sum(c["last_tick"] >= 2397 for c in run.crews), 3
            ),
            CHECKED,
            *SOUND,
        ],
        faults=[
            (8, "kill", "server"),
            (9, "start", "server"),
            (22, "kill", "bots-1"),
            (25, "start", "bots-1"),
            (30, "pause", "bots-2"),
            (36, "unpause", "bots-2"),
            (44, "disconnect", "bots-3"),
            (50, "connect", "bots-3"),
            (60, "kill", "server"),
            (61, "start", "server"),
        ],
    ),
    "soak": Profile(
        Cast(
            "skirmish --agents 1000 --ticks 1800 --repeat --threads 1",
            MIXED + " --seconds 23",
            2,
            verify_after=8,
        ),
        1200,
        [
            Target("Matches", lambda run: len(run.matches), 18),
            Target("Bots that came and went", lambda run: run.bots("connected"), 200),
            Target("Memory, last quarter over second", Outcome.memory_growth, most=1.05),
            CHECKED,
            *SOUND,
        ],
        bots_return=True,
    ),
}

FLOOD_SECONDS = 20
FLOOD_TARGETS = [
    Target("Datagrams sent", lambda run: run.sent),
    Target("Answers to them", lambda run: run.answers, most=0),
    Target("Joins besides the honest client's", lambda run: run.joins - 1, 0, 0),
    Target("Drops of the honest client", lambda run: run.honest_dropped, most=0),
    Target("Late ticks", lambda run: run.late_ticks, most=0),
    Target(P99.name, lambda run: run.p99_ms),
    Target("Replays that verify", lambda run: run.replay == "ok", 1),
]

PLOTS = {
    "Ticks a second": "rate(phalanx_tick_seconds_count[6s])",
    "99th-percentile tick, ms": "1000 * histogram_quantile(0.99, rate(phalanx_tick_seconds_bucket[10s]))",
    "Clients": "phalanx_clients",
    "Sent, Mbit/s": "8e-6 * rate(phalanx_sent_bytes_total[6s])",
    "Cores used by the server": "rate(process_cpu_seconds_total[6s])",
    "Resident memory, MB": "process_resident_memory_bytes / 1e6",
}
