"""Past each limit, the real programs refuse by name, within 2 GB of address space."""

import os
import resource
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

PROGRAMS = Path(os.environ["PHALANX_PROGRAMS"])
MAP = "map = { size = [100, 100] }\n"


def army(count: int = 1, team: str = "red") -> str:
    return f"[[army]]\nteam = '{team}'\nunit = 'swordsman'\ncount = {count}\nat = [50, 50]\n"


def png_header(side: int) -> bytes:
    head = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + struct.pack(">I", 13) + head + struct.pack(">I", zlib.crc32(head))


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


class Refusals(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def refuses(self, limit: str, command: str) -> None:
        program, *arguments = command.split()
        with self.subTest(command=command, limit=limit):
            done = subprocess.run(
                [PROGRAMS / program, *arguments],
                cwd=self.folder,
                preexec_fn=cap_memory,
                capture_output=True,
                text=True,
                check=False,
                timeout=60,
            )
            self.assertEqual(done.returncode, 2, done.stderr[:1000])
            self.assertRegex(done.stderr[:1000], rf"\b{limit}\b")

    def refuses_scenario(self, limit: str, text: str) -> None:
        self.write("battle.toml", text)
        self.refuses(limit, "phalanx run battle.toml --ticks 1")

    def test_agents_teams_and_clients(self) -> None:
        self.refuses("2000000", "phalanx run field --agents 2000001")
        self.refuses("2000000", "phalanx-server field --agents 4000000000")
        self.refuses_scenario("2000000", MAP + army(2_000_000) * 3000)
        self.refuses_scenario("2000000", "reserve = 2000000\n" + MAP + army())
        self.refuses_scenario("16", MAP + "".join(army(team=f"t{i}") for i in range(17)))
        self.refuses("16384", "phalanx-client-sim --lockstep 16000 --streamed 385")

    def test_maps(self) -> None:
        self.refuses_scenario("8192", "map = { size = [8193, 100] }\n" + army())
        self.refuses_scenario("4096", "map = { size = [8192, 8192], cell_size = 0.25 }\n" + army())
        self.write("huge.map", "type octile\nheight 1000000\nwidth 1000000\nmap\n.\n")
        self.write("huge.png", png_header(30_000) + b"\0\0\0\1IDAT\0")
        for table in ("file = 'huge.map'", "file = 'huge.png'", "size = [90, 90], heightmap = 'huge.png'"):
            self.refuses_scenario("4096", f"map = {{ {table} }}\n" + army())

    def test_tick_rate(self) -> None:
        for rate in (9, 121):
            self.refuses_scenario("10 to the limit of 120", f"tick_rate = {rate}\n" + MAP + army())

    def test_trees(self) -> None:
        for limit, nodes in [
            ("64", "<Inverter>" * 100_000 + "<AlwaysSuccess/>" + "</Inverter>" * 100_000),
            ("4096", "<Sequence>" + "<AlwaysSuccess/>" * 100_000 + "</Sequence>"),
            ("150", "<Sequence>" + "".join(f"<Sleep msec='{{v{i}}}'/>" for i in range(151)) + "</Sequence>"),
        ]:
            self.write("mod/trees/big.xml", f"<root><BehaviorTree ID='big'>{nodes}</BehaviorTree></root>")
            self.refuses(limit, "phalanx content check mod")

    def test_nesting(self) -> None:
        deep = 100_000
        for body in [
            "var x = " + "(" * deep + "1" + ")" * deep,
            "var x = " + "-" * deep + "1",
            "var x = " + "not " * deep + "true",
            "var x = " + "abs(" * deep + "1" + ")" * deep,
            "if true\n" * deep + "end\n" * deep,
        ]:
            self.write("deep.script", f"on start\n{body}\nend\n")
            self.refuses_scenario("64", "script = 'deep.script'\n" + MAP + army())
        for text in ("x = " + "[" * deep + "]" * deep, "x" + ".x" * deep + " = 1", "[x" + ".x" * deep + "]"):
            self.refuses_scenario("(64|256)", text)

    def test_files(self) -> None:
        for name, mebibytes, command in [
            ("battle.toml", 64, "run battle.toml"),
            ("mod/units.csv", 64, "content check mod"),
            ("model.glb", 512, "content import model.glb -o out"),
        ]:
            for size in ((mebibytes << 20) + 1, 8 << 30):
                os.truncate(self.write(name, ""), size)
                self.refuses(f"{mebibytes} MiB", f"phalanx {command}")
