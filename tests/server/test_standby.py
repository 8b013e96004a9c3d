"""A real origin, its standby, and bots that know of both."""

import json
import os
import re
import signal
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from load.server import Server, wait_for

PROGRAMS = Path(os.environ["PHALANX_PROGRAMS"])
BATTLE = ("skirmish", "--agents", "300", "--record", "match.phr")


def standby_of(origin: Server, *options: str) -> Server:
    return Server(
        PROGRAMS, "--standby", origin.url, "--record", "copy.phr", *options, key_file=origin.key_file
    )


def wait_until_in_sync(standby: Server) -> None:
    wait_for("the standby to be in sync", lambda: standby.status()["in_sync"], 60)


class Standby(unittest.TestCase):
    def test_the_match_outlives_its_origin_which_then_gets_no_players(self) -> None:
        with Server(PROGRAMS, *BATTLE, "--min-players", "3") as origin, standby_of(origin) as standby:
            wait_until_in_sync(standby)
            self.assertEqual((standby.status()["role"], origin.metrics()["phalanx_standbys"]), ("standby", 1))
            self.assertEqual(standby.ask("/v1/join", {})[0], 409)
            self.assertEqual(standby.ask("/v1/join", {"spectate": True})[0], 200)
            self.assertEqual(origin.ask("/v1/admin/promote", {})[0], 409)
            secret = origin.ask("/v1/join", {"name": "ada"})[1]["rejoin"]
            bots = origin.start_bots("--join", standby.url, "--lockstep", "1", "--streamed", "2")
            wait_for("the battle", lambda: origin.status()["tick"] > 90, 60)
            wait_until_in_sync(standby)
            origin.crash()

            promoted = standby.ask("/v1/admin/promote", {})[1]
            self.assertEqual((promoted["match"], promoted["epoch"]), ("match", 1))
            self.assertEqual(standby.ask("/v1/admin/promote", {})[1]["epoch"], 1)
            self.assertEqual(standby.status()["role"], "origin")
            wait_for("the players", lambda: standby.log.count("slot ") == 3)
            ada = standby.ask("/v1/join", {"rejoin": secret})[1]
            self.assertEqual(ada["name"], "ada")

            again = ("--record", str(origin.folder / "match.phr"), "--resume")
            with Server(PROGRAMS, *again, key_file=origin.key_file) as old:
                self.assertEqual(old.ask("/v1/join", {"rejoin": ada["rejoin"]})[0], 409)
                self.assertEqual(old.process.wait(60), 3)
            with Server(PROGRAMS, *again, key_file=origin.key_file) as old:
                self.assertEqual(old.process.wait(60), 2)
                self.assertIn("a standby has taken this match over", old.log)

            wait_for("more battle", lambda: standby.status()["tick"] > promoted["tick"] + 120, 60)
            standby.ask("/v1/admin/stop", {})
            out, log = bots.communicate(timeout=60)
            report = json.loads(out)
            self.assertEqual((report["dropped"], report["failed"], report["desyncs"]), (3, 0, 0))
            self.assertLessEqual(max(map(int, re.findall(r"after tick (\d+)", log))), promoted["tick"])
            self.assertEqual(standby.finish()[0]["ticks"], report["least_last_tick"])
            self.assertEqual(standby.verify("copy.phr"), "ok")

    def test_a_standby_notices_an_origin_that_was_resumed_without_it(self) -> None:
        patient = ("--client-timeout", "600")
        with Server(PROGRAMS, *BATTLE, *patient) as origin, standby_of(origin) as standby:
            wait_until_in_sync(standby)
            origin.crash()
            again = ("--record", str(origin.folder / "match.phr"), "--resume")
            same_port = ("--http", origin.url.removeprefix("http://"))
            with Server(PROGRAMS, *again, *same_port, *patient, key_file=origin.key_file) as resumed:
                wait_for("the standby to come back", lambda: resumed.status()["standbys"] == 1, 60)

    def test_an_origin_that_is_alive_stands_down(self) -> None:
        with Server(PROGRAMS, *BATTLE) as origin, standby_of(origin) as standby:
            wait_until_in_sync(standby)
            self.assertEqual(standby.ask("/v1/admin/promote", {})[0], 200)
            self.assertEqual(origin.process.wait(60), 3)
            self.assertIn("stands down", origin.log)

    def test_a_call_that_a_standby_has_not_stored_gets_503_when_the_origin_stands_down(self) -> None:
        # A lobby makes no ticks, so the origin starts to wait for the stalled standby only at the kick.
        with (
            Server(PROGRAMS, *BATTLE, "--min-players", "1") as origin,
            standby_of(origin) as stalled,
            standby_of(origin) as successor,
            ThreadPoolExecutor() as callers,
        ):
            wait_until_in_sync(stalled)
            wait_until_in_sync(successor)
            self.assertEqual(origin.ask("/v1/join", {"name": "ada"})[0], 200)
            stalled.process.send_signal(signal.SIGSTOP)
            kick = callers.submit(origin.ask, "/v1/admin/kick", {"name": "ada"})
            origin.logged("(an admin asks for: kick)")
            self.assertEqual(successor.ask("/v1/admin/promote", {})[0], 200)
            self.assertEqual(origin.process.wait(60), 3)
            if "a standby has fallen behind" in origin.log:
                self.skipTest("the machine was so busy that the origin gave up waiting before the promotion")
            status, answer = kick.result()
            self.assertEqual(status, 503)
            self.assertIn("the match closed before this was stored", answer["error"])

    def test_a_standby_that_stalls_is_dropped_and_the_match_goes_on(self) -> None:
        with Server(PROGRAMS, *BATTLE) as origin, standby_of(origin) as standby:
            wait_until_in_sync(standby)
            standby.process.send_signal(signal.SIGSTOP)
            self.assertEqual(origin.ask("/v1/admin/pause", {})[0], 200)
            wait_for("the drop", lambda: origin.metrics()["phalanx_standby_drops_total"] == 1)
            standby.process.send_signal(signal.SIGCONT)
            wait_for("the standby to hear of it", lambda: not standby.status()["in_sync"])
            self.assertIn("not in sync", standby.ask("/v1/admin/promote", {})[1]["error"])
            wait_until_in_sync(standby)
            self.assertEqual(standby.status()["phase"], "paused")
            origin.ask("/v1/admin/stop", {})
            self.assertEqual(standby.finish()[0]["hash"], origin.finish()[0]["hash"])
            self.assertEqual(standby.verify("copy.phr"), "ok")

    def test_another_match_never_replaces_the_copy(self) -> None:
        with Server(PROGRAMS, *BATTLE, "--seed", "1") as origin, standby_of(origin) as standby:
            wait_until_in_sync(standby)
            wait_for("the battle", lambda: standby.status()["tick"] > 30)
            standby.crash()
            copy = ("--record", str(standby.folder / "copy.phr"), "--resume")
            with (
                Server(
                    PROGRAMS, *BATTLE, "--seed", "1", "--min-players", "1", key_file=origin.key_file
                ) as blank,
                Server(PROGRAMS, "--standby", blank.url, *copy, key_file=origin.key_file) as restarted,
            ):
                restarted.logged("(the origin now has another match)")
                self.assertEqual(restarted.ask("/v1/admin/promote", {})[0], 409)
                self.assertGreater(restarted.ask("/v1/admin/promote", {"force": True})[1]["tick"], 30)

    def test_options_that_contradict_a_standby_are_refused_by_name(self) -> None:
        standby = ["--standby", "http://127.0.0.1:0"]
        for options, words in [
            (standby, "needs --record FILE"),
            ([*standby, "--record", "a.phr", "demo"], "takes no SCENARIO"),
            ([*standby, "--record", "a.phr", "--delay", "1"], "--delay needs --relay"),
            ([*standby, "--record", "a.phr", "--repeat"], "takes no --repeat"),
        ]:
            with Server(PROGRAMS, *options) as server:
                self.assertEqual(server.process.wait(60), 2, options)
                self.assertIn(words, server.log)


if __name__ == "__main__":
    unittest.main()
