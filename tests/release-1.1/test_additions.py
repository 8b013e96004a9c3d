"""The programs of release 1.1, with today's Phalanx, under the rules that PHALANX_RULES names."""

import re
import tempfile
import unittest
from pathlib import Path

from frozen import FROZEN, STOCK, assert_claims_hold, code_of, names_in_c_header, run, words_of

HERE = Path(__file__).parent
EARLIER = HERE.with_name("release-1.0")


class Game(unittest.TestCase):
    PROMISED = frozenset((HERE / "game/names.txt").read_text().split())

    def test_every_claim_is_reached_and_holds(self) -> None:
        done = run(FROZEN / "frozen-rite", HERE / "game/battle/rite.toml")
        self.assertEqual(done.returncode, 0, done.stderr)
        assert_claims_hold(self, HERE, done.stderr)

    def test_the_two_games_use_every_promised_name(self) -> None:
        code = code_of(HERE, "game/*.cc") + code_of(EARLIER, "game/*.cc") + code_of(EARLIER, "game/*.h")
        self.assertEqual(self.PROMISED - words_of(re.sub(r'".*?"', "", code)), set())

    def test_the_reference_still_lists_every_promised_name(self) -> None:
        page = code_of(HERE.parents[1], "docs/cpp-reference.md")
        listed = "".join(re.findall(r"```cpp(.*?)```", page, re.DOTALL))
        self.assertEqual(self.PROMISED - words_of(listed), set())


class CProgram(unittest.TestCase):
    def test_it_hosts_plays_and_replays_in_both_modes(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        built = run(
            STOCK / "phalanx", "content", "build", HERE / "c/battle/fort.toml", "-o", folder / "packs"
        )
        self.assertEqual(built.returncode, 0, built.stderr)
        for mode in ("lockstep", "streamed"):
            with self.subTest(mode):
                (folder / mode).mkdir()
                done = run(FROZEN / "frozen-c-host", mode, folder / "packs", cwd=folder / mode)
                self.assertEqual(done.stdout, "all checks passed\n", done.stderr)

    def test_it_uses_every_name_that_the_header_gained(self) -> None:
        code = code_of(HERE, "c/*.[ch]")
        used = words_of(code) | {f".{member}" for member in re.findall(r"(?:\.|->)(\w+)", code)}
        gained = names_in_c_header(HERE) - names_in_c_header(EARLIER)
        # SIZED sets a struct's `size`.
        self.assertEqual({re.sub(r".*\.", ".", name) for name in gained} - used, {".reserved", ".size"})
