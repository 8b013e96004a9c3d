"""The C header against what has been released, to which it may only add.

For a release that adds to it, and only while this test passes: python3 test_released.py > released.txt
"""

import re
import unittest
from pathlib import Path

HERE = Path(__file__).parent
HEADER = (HERE.parents[1] / "include/phalanx/client.h").read_text()
NEVER_GROW = ("phalanx_list", "phalanx_argument", "phalanx_instance", "phalanx_vertex")


def declarations(header: str) -> list[str]:
    """A line for each constant, function and struct. A struct's is left open at its end."""
    header = re.sub(r"//.*", "", header)
    lines = re.findall(r"#define PHALANX_(?!API)\w+ \w+", header)
    header = " ".join(re.sub(r"(?m)^#.*", "", header).split())
    lines += re.findall(r"PHALANX_\w+ = -?\w+", header)
    lines += re.findall(r"typedef \w+ phalanx_\w+;", header)
    lines += re.findall(r"PHALANX_API (.*?;)", header)
    for name, members in re.findall(r"struct (\w+) { (.*?) }", header):
        lines.append(f"{name} {{ {members}" + (" }" if name in NEVER_GROW else ""))
    return lines


def broken(header: str) -> list[str]:
    now = declarations(header)
    released = (HERE / "released.txt").read_text().splitlines()
    return [old for old in released if not any(f"{new} ".startswith(f"{old} ") for new in now)]


class Released(unittest.TestCase):
    def test_the_header_keeps_all_that_was_released(self) -> None:
        self.assertEqual(broken(HEADER), [])

    def test_it_notices_a_change_and_allows_an_addition(self) -> None:
        for old, new, faults in [
            ("PHALANX_DASH = 2", "PHALANX_DASH = 20", 1),
            ("float y, float radius", "double y, double radius", 1),
            ("float rain, snow", "float snow, rain", 1),
            ("} phalanx_argument;", "int more; } phalanx_argument;", 1),
            ("} phalanx_hero;", "int more; } phalanx_hero;", 0),
        ]:
            self.assertEqual(len(broken(HEADER.replace(old, new))), faults, new)


if __name__ == "__main__":
    print(*declarations(HEADER), sep="\n")
