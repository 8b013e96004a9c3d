"""Times the tick in turns with its peers, on two threads, and at other sizes.

usage: tick.py BIN_DIR

PHALANX_PEER may name a further program to take turns with, which prints JSON as detour-crowd does.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

BIN = Path(sys.argv[1]).resolve()
ROUNDS = 5
COST = "ns_per_agent_tick"
MEMORY = "memory_bytes_per_agent"
Result = dict[str, Any]


def run(*command: object) -> Result:
    result: Result = json.loads(subprocess.check_output([str(word) for word in command]))
    return result


def bench(scenario: str, *options: object) -> Result:
    return run(BIN / "phalanx", "bench", scenario, "--json", *options)


def median_ratio(slow: list[Result], quick: list[Result]) -> float:
    """The machine's speed drifts, so each result is compared only with that of its own round."""
    return float(median(a[COST] / b[COST] for a, b in zip(slow, quick, strict=True)))


def report(name: str, results: list[Result], note: str = "") -> None:
    """Prints the result of the median cost."""
    result = sorted(results, key=lambda each: float(each[COST]))[len(results) // 2]
    times = result["tick_ms"]
    print(
        f"{name:7}{result['agents']:8}{result['threads']:8}{result[COST]:9}{times['p50']:8}{times['p99']:8}"
        f"{result['engaged_share']:8.0%}{result['least_moving_share']:7.0%}{result[MEMORY]:8.0f}"
        f"  {note}",
        flush=True,
    )


def take_turns() -> dict[str, list[Result]]:
    """Gives each scenario's results at 100,000 agents on one thread."""
    programs = {"DetourCrowd": str(BIN / "detour-crowd")}
    if peer := os.environ.get("PHALANX_PEER"):
        programs[Path(peer).name] = peer
    peers: dict[str, list[Result]] = {name: [] for name in programs}
    one: dict[str, list[Result]] = {"field": [], "melee": [], "march": []}
    two: dict[str, list[Result]] = {"field": [], "melee": []}
    for _ in range(ROUNDS):
        for name, program in programs.items():
            peers[name].append(run(program))
        for scenario, results in one.items():
            results.append(bench(scenario))
            if scenario in two:
                two[scenario].append(bench(scenario, "--threads", 2))

    for name, results in peers.items():
        print(f"{name}: {median(result[COST] for result in results)} ns an agent, for movement alone")
    print(f"{'':7}  agents threads ns/agent  p50 ms  p99 ms engaged moving B/agent")
    for scenario, results in one.items():
        ratios = (f"{median_ratio(theirs, results):.1f} times {name}" for name, theirs in peers.items())
        report(scenario, results, ", ".join(ratios))
    for scenario, results in two.items():
        report(scenario, results, f"{median_ratio(one[scenario], results):.2f} times one thread")
    return one


def main() -> None:
    usual = take_turns()
    # At this size the usual warm-up ends with under a tenth engaged.
    report("field", [bench("field", "--agents", 500_000, "--threads", 2, "--warm-up", 900)])
    points = []
    for scenario in ("field", "melee"):
        cost = median(result[COST] for result in usual[scenario])
        for agents in (10_000, 30_000, 100_000, 300_000, 1_000_000):
            if agents == 100_000:
                points.append(f"{scenario} {agents} {cost}")
                continue
            result = bench(scenario, "--agents", agents)
            points.append(f"{scenario} {agents} {result[COST]}")
            report(scenario, [result], f"{result[COST] / cost:.2f} times the cost at 100000")
    # A server records from tick 0, and takes its first keyframe at tick 450.
    whole = ("melee", "--agents", 1_000_000, "--threads", 2, "--warm-up", 0, "--ticks", 460)
    with tempfile.TemporaryDirectory() as folder:
        recorded = bench(*whole, "--record", Path(folder) / "melee.phr")
    added = recorded[MEMORY] - bench(*whole)[MEMORY]
    report("melee", [recorded], f"recording, which adds {added:.0f} bytes an agent")

    for scenario, results in usual.items():
        systems = {
            name: median(result["systems"][name] for result in results) for name in results[0]["systems"]
        }
        print(f"\n{scenario}: {json.dumps(results[ROUNDS // 2] | {'systems': systems})}")
    plot = BIN.parent / "cost.svg"
    drawer = Path(__file__).parent.parent / "scripts/cost_plot.awk"
    plot.write_bytes(subprocess.check_output(["awk", "-f", drawer], input="\n".join(points).encode()))
    print(f"The plot of cost against agents is {plot}")


main()
