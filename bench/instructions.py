"""Counts the instructions of each tick that `phalanx bench` would time, under Valgrind.

usage: instructions.py BIN_DIR
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOOL = Path(sys.argv[1]).resolve() / "phalanx"
TICK = "phalanx::World::Advance*"


def count(scenario: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        valgrind = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={folder}/tick"]
        valgrind += [f"--toggle-collect={TICK}", "--dump-after=phalanx::World::Rehash()", "--dump-line=no"]
        result = json.loads(subprocess.check_output([*valgrind, str(TOOL), "bench", scenario, "--json"]))
        dumps = sorted(Path(folder).glob("tick.*"), key=lambda dump: int(dump.suffix[1:]))
        totals = [re.findall(r"^totals: (\d+)", dump.read_text(), re.MULTILINE)[0] for dump in dumps]
    ticks = sorted(map(int, totals[-result["ticks"] :]))
    mean = sum(ticks) / len(ticks) / result["mean_alive"]
    spread = ticks[len(ticks) * 99 // 100] / ticks[len(ticks) // 2]
    print(
        f"{scenario}: {mean:.0f} instructions a living agent and tick; "
        f"the 99th-percentile tick takes {spread:.2f} times the median"
    )


for name in ("field", "melee"):
    count(name)
