"""Release 1.0's own programs against today's, on loopback. `./dev compat` builds both and runs this."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from load.server import Server

RELEASED_TREE = Path(os.environ["PHALANX_RELEASED"])
OLD = RELEASED_TREE / "build/release/bin"
NEW = Path(os.environ["PHALANX_PROGRAMS"])

# A server plays in real time, and the lines of `demo` have met well before this tick.
MATCH_TICKS = 300
BATTLE_TICKS = 900


def cache_of(programs: Path) -> dict[str, str]:
    """Neither release may find what the other has baked."""
    return {"PHALANX_CACHE": str(programs.parent / "cache")}


def tool(programs: Path, *arguments: str | Path | int) -> Any:
    command = [str(word) for word in (programs / "phalanx", *arguments, "--json")]
    environment = os.environ | cache_of(programs)
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, env=environment, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(command)} failed: {done.stdout}{done.stderr}")
    return json.loads(done.stdout)


def play_bots(server: Server, programs: Path, *options: str) -> subprocess.CompletedProcess[str]:
    command = [programs / "phalanx-client-sim", "--join", server.url, "--key-file", server.key_file]
    return subprocess.run(
        [*command, "--json", *options], capture_output=True, text=True, timeout=120, check=False
    )


class Matches(unittest.TestCase):
    def play(self, server_programs: Path, bot_programs: Path, *options: str) -> None:
        """Each kind of bot plays a slot, and a third client audits the streamed one's view."""
        limits = ["--record", "match.phr", "--ticks", str(MATCH_TICKS), "--min-players", "3"]
        with Server(server_programs, "demo", *limits, *options, env=cache_of(server_programs)) as server:
            done = play_bots(server, bot_programs, "--lockstep", "1", "--streamed", "1", "--audit")
            self.assertEqual(done.returncode, 0, done.stderr + server.log)
            report = json.loads(done.stdout)
            self.assertEqual(
                [report[key] for key in ("connected", "desyncs", "last_tick")], [2, 0, MATCH_TICKS]
            )
            self.assertEqual(report["hashes_checked"], MATCH_TICKS)
            self.assertGreater(report["streamed"]["audited"], 0)
            self.assertLessEqual(report["streamed"]["position_error_m"]["max"], 0.25)
            (result,) = server.finish()
            for programs in (OLD, NEW):
                verdict = tool(programs, "replay", "verify", server.folder / "match.phr")
                self.assertEqual((verdict["status"], verdict["hash"]), ("ok", result["hash"]))

    def test_old_bots_play_on_the_new_server_under_rules_1(self) -> None:
        self.play(NEW, OLD, "--rules", "1")

    def test_new_bots_play_on_the_old_server(self) -> None:
        self.play(OLD, NEW)

    def test_old_bots_are_refused_under_rules_2_and_print_why(self) -> None:
        with Server(NEW, "demo", "--rules", "2", "--min-players", "2", env=cache_of(NEW)) as server:
            for kind in ("--lockstep", "--streamed"):
                with self.subTest(kind):
                    done = play_bots(server, OLD, kind, "1", "--seconds", "30")
                    self.assertNotEqual(done.returncode, 0)
                    self.assertIn(
                        "the match runs under rules 2 and the client has rules up to 1", done.stderr
                    )


class Files(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_an_old_build_plays_to_the_same_hash(self) -> None:
        packs = self.folder / "packs"
        tool(OLD, "content", "build", RELEASED_TREE / "content/scenarios/skirmish.toml", "-o", packs)
        old, new = (tool(programs, "run", packs, "--ticks", BATTLE_TICKS) for programs in (OLD, NEW))
        self.assertEqual(new["hash"], old["hash"])

    def test_an_old_replay_verifies(self) -> None:
        replay = self.folder / "siege.phr"
        played = tool(OLD, "run", "siege", "--agents", 2000, "--ticks", BATTLE_TICKS, "--record", replay)
        verdict = tool(NEW, "replay", "verify", replay)
        self.assertEqual((verdict["status"], verdict["hash"]), ("ok", played["hash"]))

    def test_each_standard_scenario_has_the_old_hash_under_rules_1(self) -> None:
        names = sorted(path.stem for path in (RELEASED_TREE / "content/scenarios").glob("*.toml"))
        self.assertIn("field", names)
        for name in names:
            with self.subTest(name):
                old = tool(OLD, "run", name, "--ticks", BATTLE_TICKS)
                new = tool(NEW, "run", name, "--ticks", BATTLE_TICKS, "--rules", 1)
                self.assertLess(sum(old["alive"].values()), old["agents"], "nobody has died yet")
                self.assertEqual((new["ticks"], new["hash"]), (old["ticks"], old["hash"]))
