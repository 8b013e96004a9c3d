"""Gives the tool a usual input of each kind and one ten times as large, and compares the costs.

usage: growth.py BIN_DIR
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

TOOL = Path(sys.argv[1]).resolve() / "phalanx"
ARMY = "[[army]]\nteam = 'red'\nunit = 'swordsman'\ncount = 10\nat = [20, 20]\n"
FIELD = "map = { size = [400, 400] }\n"


def write(path: str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def agents(count: int) -> str:
    return f"run melee --agents {count} --ticks 10 --threads 1"


def armies(count: int) -> str:
    write("battle.toml", FIELD + ARMY * count)
    return "run battle.toml --ticks 1"


def cells(count: int) -> str:
    side = round(count**0.5)
    rows = "".join(("." * 15 + ("@" if y % 16 > 3 else ".")) * (side // 16) + "\n" for y in range(side))
    write("rooms.map", f"type octile\nheight {side}\nwidth {side // 16 * 16}\nmap\n{rows}")
    write("battle.toml", f"map.file = 'rooms.map'\n{ARMY}order = 'move'\ntarget = [{side - 20}, {side - 20}]")
    return "run battle.toml --ticks 60"


def squads(count: int) -> str:
    places = (f"[{20 + i % 100 * 19}, {20 + i // 100 * 19}]" for i in range(count))
    army = "[[army]]\nteam = '{}'\nunit = 'swordsman'\ncount = 10\nat = {}\n"
    teams = ("red", "blue")
    armies = "".join(army.format(teams[i % 2], at) for i, at in enumerate(places))
    write("battle.toml", "rules = 2\nfog = true\nmap = { size = [2000, 2000] }\n" + armies)
    return "run battle.toml --ticks 90 --threads 1"


def structures(count: int) -> str:
    tower = "[[structure]]\ntype = 'tower'\nteam = 'red'\nfrom = [{0}, {1}]\nto = [{2}, {3}]\n"
    corners = ((40 + i % 100 * 12, 40 + i // 100 * 12) for i in range(count))
    towers = "".join(tower.format(x, y, x + 4, y + 4) for x, y in corners)
    raiders = ARMY.replace("red", "blue").replace("count = 10", "count = 100")
    write("battle.toml", "rules = 2\nfog = true\nmap = { size = [1300, 1300] }\n" + ARMY + raiders + towers)
    return "run battle.toml --ticks 300 --threads 1"


def archers(count: int) -> str:
    """Nearly all of them have an arrow in the air."""
    army = "[[army]]\nteam = '{}'\nunit = 'archer'\ncount = {}\nat = [{}, 3000]\nfacing = {}\ncolumns = {}\n"
    lines = (
        army.format(team, count // 2, x, facing, count // 20)
        for team, x, facing in (("red", 36, 0), ("blue", 64, 180))
    )
    write("battle.toml", "rules = 2\nmap = { size = [100, 6000] }\n" + "".join(lines))
    return "run battle.toml --ticks 120 --threads 1"


def fog_squares(count: int) -> str:
    """Each agent looks from a square of its own, on a map with one wall."""
    write(
        "plain.map",
        "type octile\nheight 512\nwidth 512\nmap\n@" + "." * 511 + "\n" + ("." * 512 + "\n") * 511,
    )
    army = (
        ARMY.replace("10", str(count)).replace("20, 20", "1024, 1024")
        + "spacing = 4.1\ncolumns = 400\norder = 'hold'\n"
    )
    write("battle.toml", "rules = 2\nfog = true\nmap = { file = 'plain.map', cell_size = 4 }\n" + army)
    return "run battle.toml --ticks 60 --threads 1"


def table_rows(count: int) -> str:
    write(
        "mod/units.csv",
        "id,animations,tree,skills\n" + "".join(f"u{i},swordsman,soldier,slash\n" for i in range(count)),
    )
    write("battle.toml", "content = ['mod']\n" + FIELD + ARMY)
    return "run battle.toml --ticks 1"


def trees(count: int) -> str:
    nodes = "<Sequence>" + "<Sleep msec='10'/>" * 20 + "</Sequence>"
    forest = "".join(f"<BehaviorTree ID='t{i}'>{nodes}</BehaviorTree>" for i in range(count))
    write("mod/trees/forest.xml", f"<root>{forest}</root>")
    write("battle.toml", "content = ['mod']\n" + FIELD + ARMY)
    return "run battle.toml --ticks 1"


def script_blocks(count: int) -> str:
    blocks = "".join(f"block b{i}\n  total += {i}\n  b{max(i - 1, 0)}\nend\n" for i in range(count))
    write("long.script", "var total = 0\n" + blocks)
    write("battle.toml", "script = 'long.script'\n" + FIELD + ARMY)
    return "run battle.toml --ticks 1"


def capture_frames(count: int) -> str:
    joint = "JOINT j{} {{\nOFFSET 0 -3 1\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
    bones = "ROOT hips {\nOFFSET 0 90 0\nCHANNELS 3 Xposition Yposition Zposition\n"
    bones += "".join(joint.format(i) for i in range(30)) + "}\n" * 31
    frames = "".join(f"0 90 {i}" + f" {i % 7}" * 90 + "\n" for i in range(count))
    write("walk.bvh", f"HIERARCHY\n{bones}MOTION\nFrames: {count}\nFrame Time: 0.008333\n{frames}")
    return "content import walk.bvh -o mod --force"


def replay_ticks(count: int) -> str:
    write("battle.toml", FIELD + ARMY * 10)
    cost(f"run battle.toml --ticks {count} --record long.phr")
    return "replay verify long.phr --threads 1"


def cost(command: str) -> tuple[float, float]:
    """Seconds of processor time, and megabytes at the peak."""
    environment = os.environ | {"PHALANX_RULES": "latest"}
    # A child's peak starts at its parent's, so a small program starts the tool, and not Python.
    timed = ["time", "--format=%U %S %M", str(TOOL), *command.split()]
    done = subprocess.run(
        timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment, check=False
    )
    if done.returncode != 0:
        sys.exit(f"growth: phalanx {command} failed")
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return user + system, kilobytes / 1000


CASES: list[tuple[Callable[[int], str], int]] = [
    (agents, 100_000),
    (armies, 500),
    (cells, 512 * 512),
    (squads, 1000),
    (structures, 1000),
    (archers, 10_000),
    (fog_squares, 12_000),
    (table_rows, 1000),
    (trees, 200),
    (script_blocks, 400),
    (capture_frames, 3000),
    (replay_ticks, 9000),
]

print(f"{'':16}{'usual':>8}{'seconds':>9}{'MB':>6}{'time x':>8}{'memory x':>10}")
for case, usual in CASES:
    costs = []
    for size in (usual, 10 * usual):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            command = case(size)
            costs.append(min(cost(command) for _ in range(3)))
    (seconds, memory), (more_seconds, more_memory) = costs
    name = case.__name__.replace("_", " ")
    ratios = f"{more_seconds / seconds:8.1f}{more_memory / memory:10.1f}"
    print(f"{name:16}{usual:8}{seconds:9.2f}{memory:6.0f}{ratios}")
