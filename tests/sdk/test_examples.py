"""The examples, as built outside the tree, against real servers."""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
import urllib.error
from collections.abc import Callable
from ctypes import c_double, c_uint32
from pathlib import Path

import binding
import host
import listen
import play
from load.server import Server
from load.stack import ROOT

STOCK = Path(os.environ["PHALANX_PROGRAMS"])
LIBRARY = os.environ["PHALANX_LIBRARY"]
BUILT = Path(os.environ["PHALANX_EXAMPLES"])
GAME_LIBRARY = str(BUILT / "libvalour_client.so")
FORD = str(ROOT / "examples/valour/mod/scenarios/ford.toml")
MODES = ["lockstep", "streamed"]
ABSENT = -6
# Only the standard library and the script's own folder.
PLAIN_PYTHON = [sys.executable, "-B", "-E", "-S"]

# With no fog, a server that is open to all also takes lockstep clients.
QUIET = """
slot = [{ name = "red-1", team = "red", hero = "hero" }, { name = "blue-1", team = "blue", hero = "hero" }]
army = [{ team = "red", unit = "spearman", count = 60, at = [30, 30], order = "hold" },
        { team = "blue", unit = "spearman", count = 60, at = [130, 30], order = "hold" }]
map = { size = [160, 60] }
"""


def run(*command: str | Path) -> tuple[int, str]:
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, check=False)
    return done.returncode, done.stdout + done.stderr


def token_from(server: Server, mode: str, slot: str) -> Callable[[], bytes]:
    return lambda: base64.b64decode(server.ask("/v1/join", {"mode": mode, "slot": slot})[1]["token"])


def valour_by_team(client: binding.Client) -> dict[int, list[float]]:
    """What the client is told of the living agents that it draws."""
    told: dict[int, list[float]] = {}
    for agent in client.agents():
        values = told.setdefault(agent.team, [])
        try:
            values += client.get("column", c_double, b"valour", c_uint32(agent.agent))
        except binding.PhalanxError as error:
            assert error.args[1] == ABSENT, error
    return told


class Stock(unittest.TestCase):
    def setUp(self) -> None:
        scenario = Path(self.enterContext(tempfile.TemporaryDirectory())) / "quiet.toml"
        scenario.write_text(QUIET)
        self.server = self.enterContext(Server(STOCK, str(scenario), "--open"))

    def test_the_c_client_plays_in_both_modes(self) -> None:
        for mode in MODES:
            code, said = run(BUILT / "c-client", "127.0.0.1", self.server.url.rsplit(":")[2], mode, "3")
            self.assertEqual(code, 0, said)
            self.assertRegex(said, r"tick \d+: 12\d agents")
            checked = r"\d{2,}" if mode == "lockstep" else "0"
            self.assertRegex(said, f"{mode}: 3 seconds, {checked} hashes checked, 0 desyncs")

    def test_python_with_only_ctypes_marches_a_squad_in_both_modes(self) -> None:
        for mode in MODES:
            code, said = run(*PLAIN_PYTHON, play.__file__, LIBRARY, self.server.url, mode)
            self.assertEqual(code, 0, said)
            start, end = map(float, re.findall(r"y = ([\d.]+)", said))
            self.assertAlmostEqual(end - start, 9.5, delta=1)

    def test_the_library_exports_the_header_and_nothing_else(self) -> None:
        header = (ROOT / "include/phalanx/client.h").read_text()
        declared = set(re.findall(r"^PHALANX_API [^(]*\b(phalanx_\w+)\(", header, re.MULTILINE))
        for library in (LIBRARY, GAME_LIBRARY):
            self.assertEqual(set(run("nm", "-Dj", "--defined-only", library)[1].split()), declared)


class Hosting(unittest.TestCase):
    """Matches in the examples' own processes."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.replay = self.folder / "battle.phr"

    def build(self, scenario: str | Path) -> Path:
        code, said = run(STOCK / "phalanx", "content", "build", scenario, "-o", self.folder / "packs")
        self.assertEqual(code, 0, said)
        return self.folder / "packs"

    def build_quiet(self, settings: str) -> Path:
        (self.folder / "quiet.toml").write_text(f"rules = 2\n{settings}\n{QUIET}")
        return self.build(self.folder / "quiet.toml")

    def verified_ending(self) -> str:
        """The replay's last tick and that tick's hash, as a pattern."""
        code, said = run(STOCK / "phalanx", "replay", "verify", self.replay)
        self.assertEqual(code, 0, said)
        info = json.loads(run(STOCK / "phalanx", "replay", "info", self.replay, "--json")[1])
        return f"at tick {info['ticks']},? with hash {info['tick_hash']}"

    def test_the_c_host_plays_a_battle_whose_replay_verifies(self) -> None:
        code, said = run(BUILT / "c-host", self.build("skirmish"), self.folder)
        self.assertEqual(code, 0, said)
        self.assertRegex(said, "ended " + self.verified_ending())

    def test_python_hosts_a_battle_and_steps_it_to_its_end(self) -> None:
        code, said = run(
            *PLAIN_PYTHON, host.__file__, LIBRARY, self.build_quiet("time_limit = 60"), self.replay
        )
        self.assertEqual(code, 0, said)
        counts = [int(count) for count in re.findall(r"(\d+) agents in sight", said)]
        self.assertEqual(counts[0], 122)
        self.assertLess(counts[-1], 122)
        self.assertRegex(said, self.verified_ending())

    def test_a_local_player_who_names_no_slot_gets_one_with_something_to_command(self) -> None:
        scenario = self.folder / "one-side.toml"
        no_red = QUIET.replace('"red", hero = "hero"', '"red"').replace('"red", unit', '"blue", unit')
        scenario.write_text("rules = 2\nlast_team_wins = false\n" + no_red)
        match = binding.Host(LIBRARY, build=str(self.build(scenario)))
        self.addCleanup(match.call, "destroy")
        clients = [match.join(name=name) for name in ("ada", "bob")]
        for client in clients:
            self.addCleanup(client.call, "destroy")
        for _ in range(60):
            match.call("step", 1)
            for client in clients:
                client.call("poll")
        self.assertEqual([client.standing().slot for client in clients], [1, 0])

    def test_bots_join_a_python_listen_server_that_keeps_the_fog(self) -> None:
        command = [
            *PLAIN_PYTHON,
            listen.__file__,
            LIBRARY,
            str(self.build_quiet("time_limit = 3\nfog = true")),
        ]
        server = self.enterContext(subprocess.Popen([*command, "0", "2"], stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.kill)
        assert server.stdout
        url = server.stdout.readline().split()[-1]
        with self.assertRaises(urllib.error.HTTPError) as refusal:
            play.request_token(url, "lockstep")
        with refusal.exception as answer:
            self.assertIn("fog", json.load(answer)["error"])

        bots = [STOCK / "phalanx-client-sim", "--join", url, "--lockstep", "0", "--streamed", "2", "--json"]
        report = json.loads(subprocess.run(bots, capture_output=True, timeout=60, check=True).stdout)
        self.assertEqual([report[key] for key in ("connected", "last_tick")], [2, 90])
        self.assertIn("ended at tick 90", server.communicate(timeout=30)[0])
        self.assertEqual(server.returncode, 0)


class Valour(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.programs = self.folder / "bin"
        self.programs.mkdir()
        for stock, own in [("", "tool"), ("-server", "server"), ("-client-sim", "bots")]:
            (self.programs / f"phalanx{stock}").symlink_to(BUILT / f"valour-{own}")

    def serve(self, *options: str) -> Server:
        cache = {"PHALANX_CACHE": str(BUILT / "cache")}
        return self.enterContext(Server(self.programs, FORD, *options, env=cache))

    def test_its_column_command_and_event_reach_only_their_audience_in_both_modes(self) -> None:
        for red_mode, blue_mode in (MODES, MODES[::-1]):
            with self.subTest(red=red_mode):
                self.rally(self.serve(), red_mode, blue_mode)

    def rally(self, server: Server, red_mode: str, blue_mode: str) -> None:
        red = binding.Client.connect(GAME_LIBRARY, token_from(server, red_mode, "red-1"), "rallied")
        blue = binding.Client.connect(GAME_LIBRARY, token_from(server, blue_mode, "blue-1"), "rallied")
        heard: dict[binding.Client, list[tuple[bytes, float]]] = {red: [], blue: []}

        def until(holds: Callable[[], bool]) -> None:
            def look() -> bool:
                blue.call("poll")
                for client, events in heard.items():
                    events.extend((one.name, one.values[1]) for one in client.get("events", binding.Event))
                return blue.standing().state == binding.PLAYING and holds()

            red.play_until(look)

        until(lambda: valour_by_team(red) == {0: [10] * 61, 1: []})
        until(lambda: valour_by_team(blue) == {0: [], 1: [10] * 61})
        until(lambda: len(red.get("squads", binding.Squad)) == 2)
        red.order(
            "rally", squad=next(one.squad for one in red.get("squads", binding.Squad) if not one.is_hero)
        )
        until(lambda: sum(valour_by_team(red)[0]) == 10 and len(heard[red]) >= 60)
        later = red.standing().tick + 15
        until(lambda: blue.standing().tick > later)
        self.assertEqual(heard, {red: [(b"rallied", 20)] * 60, blue: []})
        self.assertEqual(valour_by_team(blue), {0: [], 1: [10] * 61})
        for client in heard:
            self.assertEqual(client.standing().desyncs, 0)
            client.call("destroy")

    def test_its_bots_play_and_only_its_own_tool_verifies_the_replay(self) -> None:
        replay = str(self.folder / "ford.phr")
        server = self.serve("--record", replay, "--ticks", "150", "--min-players", "2")
        report = json.loads(server.start_bots("--lockstep", "1", "--streamed", "1").communicate()[0])
        server.finish()
        self.assertEqual([report[key] for key in ("connected", "desyncs", "last_tick")], [2, 0, 150])
        self.assertEqual(server.verify(replay), "ok")
        info = json.loads(run(BUILT / "valour-tool", "replay", "info", replay, "--json")[1])
        self.assertEqual(info["extensions"], [{"name": "valour", "version": 1}])
        code, said = run(STOCK / "phalanx", "replay", "verify", replay)
        self.assertEqual(code, 2, said)
        self.assertIn("made with the extension valour 1, and this program has no extensions", said)

    def test_the_stock_library_is_told_which_extension_it_lacks(self) -> None:
        server = self.serve()
        for mode, slot in zip(MODES, ["red-1", "blue-1"], strict=True):
            client = binding.Client.connect(LIBRARY, token_from(server, mode, slot))
            with self.assertRaisesRegex(binding.PhalanxError, "the server has the extension valour 1"):
                client.play_until(lambda: True)
            client.call("destroy")

    def test_a_kill_earns_the_valour_that_its_tree_node_asks_for(self) -> None:
        orders = self.folder / "orders.jsonl"
        orders.write_text('{"tick": 1, "slot": "red-1", "command": "attack", "squad": 0}\n')
        tool, replay = BUILT / "valour-tool", self.folder / "attack.phr"
        self.assertEqual(run(tool, "run", FORD, "--orders", orders, "--record", replay)[0], 0)
        traces = (run(tool, "trace", replay, "--ticks", "1500", "--agent", str(n))[1] for n in range(60))
        answers = (re.findall(r"HasValour.*(failure|success)", trace) for trace in traces)
        self.assertTrue(any(one[0] == "failure" and one[-1] == "success" for one in answers))

    def test_its_own_unit_test_passes(self) -> None:
        code, said = run(BUILT / "valour-test")
        self.assertEqual(code, 0, said)
        self.assertIn("[  PASSED  ] 3 tests", said)

    def test_it_keeps_the_rules_of_determinism(self) -> None:
        code, said = run(BUILT / "valour-tool", "selftest", FORD, "--ticks", "60")
        self.assertEqual(code, 0, said)
