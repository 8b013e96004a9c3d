"""The programs of release 1.0, with today's Phalanx, under the rules that PHALANX_RULES names."""

import base64
import json
import os
import tempfile
import unittest
from pathlib import Path

from frozen import FROZEN, STOCK, assert_claims_hold, code_of, names_in_c_header, run, words_of

from load.server import Server

HERE = Path(__file__).parent


class Game(unittest.TestCase):
    def setUp(self) -> None:
        self.replay = Path(self.enterContext(tempfile.TemporaryDirectory())) / "drill.phr"
        battle = HERE / "game/battle"
        options = ["--orders", battle / "orders.jsonl", "--ticks", "130", "--record", self.replay, "--json"]
        self.played = run(FROZEN / "frozen-tool", "run", battle / "drill.toml", *options)
        self.assertEqual(self.played.returncode, 0, self.played.stderr)

    def test_every_claim_is_reached_and_holds(self) -> None:
        assert_claims_hold(self, HERE, self.played.stderr)

    def test_its_own_check_refuses_an_order(self) -> None:
        self.assertRegex(self.played.stderr, r"orders\.jsonl:2.*not.yours")

    def test_its_replay_verifies(self) -> None:
        verified = json.loads(run(FROZEN / "frozen-tool", "replay", "verify", self.replay, "--json").stdout)
        self.assertEqual(verified["status"], "ok")
        self.assertEqual(verified["hash"], json.loads(self.played.stdout)["hash"])

    def test_it_survives_threads_and_a_restore_on_every_tick(self) -> None:
        done = run(FROZEN / "frozen-tool", "selftest", HERE / "game/battle/drill.toml", "--ticks", "40")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


class CProgram(unittest.TestCase):
    def play(self, program: str, server_program: Path, kind: str) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "phalanx").symlink_to(STOCK / "phalanx")
        (folder / "phalanx-server").symlink_to(server_program)
        arguments = [str(HERE / "c/battle/yard.toml"), "--min-players", "1", "--client-timeout", "60"]
        cache = {"PHALANX_CACHE": os.environ["PHALANX_CACHE"]}
        for mode in ("lockstep", "streamed"):
            with self.subTest(mode), Server(folder, *arguments, env=cache) as server:
                for slot in ("red-1", "blue-1"):
                    grant = server.ask("/v1/join", {"mode": mode, "slot": slot})[1]
                    (folder / slot).write_bytes(base64.b64decode(grant["token"]))
                done = run(FROZEN / program, mode, kind, folder / "red-1", folder / "blue-1", folder / mode)
                self.assertEqual(done.stdout, "all checks passed\n", done.stderr + server.log)
                self.assertTrue(any((folder / mode).iterdir()), "the cache folder has no packs")

    def test_it_plays_with_the_standard_library(self) -> None:
        self.play("c-with-phalanx_client_library", STOCK / "phalanx-server", "standard")

    def test_it_plays_with_the_games_library_and_reaches_the_games_names(self) -> None:
        self.play("c-with-frozen_client", FROZEN / "frozen-server", "game")

    def test_it_uses_every_name_in_the_header(self) -> None:
        names = {name.split(".")[-1] for name in names_in_c_header(HERE)}
        unused = names - words_of(code_of(HERE, "c/*.[ch]"))
        self.assertEqual(unused, {"PHALANX_API", "PHALANX_CLIENT_H_", "PHALANX_EXPORTS", "reserved"})
