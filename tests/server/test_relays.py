"""Real relays, and the bots that load them."""

import json
import os
import time
import unittest
from pathlib import Path

from load.server import Server, wait_for

PROGRAMS = Path(os.environ["PHALANX_PROGRAMS"])


def relay_of(upstream: Server, *options: str) -> Server:
    return Server(PROGRAMS, "--relay", upstream.url, *options, key_file=upstream.key_file)


def wait_until_ready(relay: Server) -> None:
    wait_for("the relay to be ready", lambda: relay.ask("/readyz")[0] == 200, 60)


class Relays(unittest.TestCase):
    def test_nobody_follows_without_the_admin_token_even_on_an_open_server(self) -> None:
        with Server(PROGRAMS, "melee", "--agents", "200", "--open", "--min-players", "1") as origin:
            self.assertEqual(origin.ask("/v1/join", {"mode": "lockstep"}, admin=False)[0], 200)
            self.assertEqual(origin.ask("/v1/join", {"relay": True}, admin=False)[0], 401)
            with Server(PROGRAMS, "--relay", origin.url) as stranger:
                self.assertEqual(stranger.process.wait(60), 3)
                self.assertIn("needs the admin token", stranger.log)
            with relay_of(origin, "--rules", "1") as pinned:
                self.assertEqual(pinned.process.wait(60), 3)
                self.assertIn("runs under rules 2, and this relay was given rules 1", pinned.log)

    def test_options_that_contradict_a_role_are_refused_by_name(self) -> None:
        upstream = "http://127.0.0.1:0"
        for options, words in [
            (["demo", "--delay", "5"], "--delay needs --relay"),
            (["demo", "--relay", upstream], "takes no SCENARIO"),
            (["--relay", upstream, "--record", "a.phr"], "takes no --record"),
            (["--relay", "ftp://x"], "--relay 'ftp://x': expected a URL"),
            (["demo", "--max-clients", "16385"], "16384"),
            (["demo", "--max-clients", "4", "--min-players", "5"], "more than --max-clients"),
        ]:
            with Server(PROGRAMS, *options) as server:
                self.assertEqual(server.process.wait(60), 2, options)
                self.assertIn(words, server.log)

    def test_a_delayed_relay_tells_nothing_early_over_http(self) -> None:
        with (
            Server(PROGRAMS, "skirmish", "--agents", "300") as origin,
            relay_of(origin, "--delay", "3") as relay,
        ):
            wait_until_ready(relay)
            self.assertEqual([server.status()["role"] for server in (origin, relay)], ["origin", "relay"])
            self.assertEqual(relay.status()["match"], origin.status()["match"])
            self.assertEqual(relay.ask("/v1/admin/pause", {})[0], 409)
            self.assertEqual(origin.metrics()["phalanx_relays"], 1)
            self.assertEqual(relay.metrics()["phalanx_upstream_connected"], 1)

            # A slow machine can only make the relay later.
            stopped = time.monotonic()
            origin.ask("/v1/admin/stop", {})
            while True:
                try:
                    has_result = relay.ask("/v1/result")[0] == 200 or relay.status()["phase"] == "ended"
                except OSError:
                    break
                if has_result:
                    break
                time.sleep(0.05)
            self.assertGreaterEqual(time.monotonic() - stopped, 3)
            self.assertEqual(relay.finish()[0]["hash"], origin.finish()[0]["hash"])

    def test_a_relay_that_is_stopped_sends_its_spectators_on_to_the_next(self) -> None:
        with (
            Server(PROGRAMS, "skirmish", "--agents", "300", "--stream-threads", "2") as origin,
            relay_of(origin) as first,
            relay_of(origin, "--max-clients", "40", "--stream-threads", "2") as second,
        ):
            for relay in (first, second):
                wait_until_ready(relay)
            bots = first.start_bots(
                "--join",
                second.url,
                "--streamed",
                "2",
                "--lockstep",
                "1",
                "--light",
                "37",
                "--cameras",
                "spread",
            )
            wait_for("updates", lambda: first.metrics()["phalanx_stream_updates_total"] > 1000, 60)
            self.assertEqual(second.status()["clients"], 0)
            first.process.terminate()
            self.assertEqual(first.finish()[0]["role"], "relay")
            wait_for("updates", lambda: second.metrics()["phalanx_stream_updates_total"] > 1000, 60)
            self.assertEqual(second.ask("/readyz"), (503, {"error": "this relay is full"}))
            origin.ask("/v1/admin/stop", {})
            report = json.loads(bots.communicate(timeout=60)[0])
            match = origin.finish()[0]
            self.assertEqual((report["connected"], report["dropped"], report["failed"]), (40, 40, 0))
            self.assertEqual((report["light"]["clients"], report["desyncs"]), (37, 0))
            self.assertEqual(report["least_last_tick"], match["ticks"])
            self.assertEqual(set(match["stream_ms"]), {"p50", "p99", "max"})

    def test_light_bots_leave_the_player_slots_free(self) -> None:
        with Server(PROGRAMS, "skirmish", "--agents", "300", "--min-players", "6", "--ticks", "30") as origin:
            bots = origin.start_bots("--light", "6")
            wait_for("the bots", lambda: origin.status()["clients"] == 6)
            self.assertEqual(origin.log.count("watching"), origin.log.count("joined"))
            self.assertEqual(json.loads(bots.communicate(timeout=60)[0])["last_tick"], 30)
            self.assertEqual(bots.returncode, 0)


if __name__ == "__main__":
    unittest.main()
