"""The live schemas against those of each release, which the folders here keep and never change."""

import os
import re
import subprocess
import unittest
from pathlib import Path

HERE = Path(__file__).parent
LIVE = HERE.parents[1] / "proto"


def declarations(schema: str) -> dict[tuple[str, str], list[str]]:
    """The members of each table, struct, union and enum, in order and without white space."""
    found = re.findall(r"(\w+)\s+([\w: ]+?)\s*\{(.*?)\}", re.sub(r"//.*", "", schema), re.DOTALL)
    return {
        (kind, name): re.findall(r"[^;]+" if kind in ("table", "struct") else r"[^,]+", "".join(body.split()))
        for kind, name, body in found
    }


def breaks(frozen: str, live: str) -> list[str]:
    """The names of what no longer reads the same. `flatc --conform` misses several of these."""
    now = declarations(live)
    names = []
    for (kind, name), members in declarations(frozen).items():
        kept, added = now.get((kind, name), [])[: len(members)], now.get((kind, name), [])[len(members) :]
        if kept != members or any(kind == "struct" or "required" in member for member in added):
            names.append(name)
    return names


class Frozen(unittest.TestCase):
    def test_each_live_schema_only_adds_to_each_frozen_one(self) -> None:
        frozen = sorted(HERE.glob("*/*.fbs"))
        self.assertTrue(frozen)
        for path in frozen:
            with self.subTest(path.relative_to(HERE).as_posix()):
                self.assertEqual(breaks(path.read_text(), (LIVE / path.name).read_text()), [])
                subprocess.run([os.environ["FLATC"], "--conform", path, LIVE / path.name], check=True)

    def test_no_two_schemas_share_a_name(self) -> None:
        # They share a namespace, so the linker would keep the code of only one of the two.
        names = [name for path in LIVE.glob("*.fbs") for _, name in declarations(path.read_text())]
        self.assertCountEqual(names, set(names))

    def test_each_kind_of_break_is_seen_and_an_addition_is_not(self) -> None:
        frozen = "table T { a: int; b: short = -1; } struct S { x: int; } union U { T, V }"
        for old, new, broken in [
            ("b: short = -1;", "", ["T"]),
            ("a: int", "a: long", ["T"]),
            ("= -1", "= 0", ["T"]),
            ("-1;", "-1; c: string (required);", ["T"]),
            ("x: int;", "x: int; y: int;", ["S"]),
            ("T, V", "V, T", ["U"]),
            ("struct S { x: int; }", "", ["S"]),
            ("-1;", "-1; c: string; // A comment.\n", []),
            ("T, V", "T, V, W", []),
        ]:
            with self.subTest(new):
                self.assertEqual(breaks(frozen, frozen.replace(old, new)), broken)
