"""What the tests of every release's frozen programs share. A release's folder has c and game."""

import os
import re
import subprocess
import unittest
from pathlib import Path

STOCK = Path(os.environ["PHALANX_PROGRAMS"])
FROZEN = Path(os.environ["PHALANX_FROZEN"])


def run(*command: str | Path, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, cwd=cwd)


def code_of(release: Path, pattern: str) -> str:
    """The text of some sources, without their comments."""
    return re.sub(r"//.*", "", "".join(path.read_text() for path in sorted(release.glob(pattern))))


def words_of(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))


def names_in_c_header(release: Path) -> set[str]:
    """Every name in a release's copy of the header. A struct's member is STRUCT.MEMBER."""
    header = code_of(release, "c/include/phalanx/client.h")
    names = set(re.findall(r"\b(?:phalanx|PHALANX)_\w+", header))
    for struct, members in re.findall(r"struct (\w+) {(.*?)}", header, re.DOTALL):
        plain = re.sub(r"\)\(.*?\);", ";", members, flags=re.DOTALL)
        names.update(f"{struct}.{member}" for member in re.findall(r"(\w+)(?:\[\d+\])?[,;]", plain))
    return names


def assert_claims_hold(test: unittest.TestCase, release: Path, output: str) -> None:
    """Every claim in the sources of a release's game was reached, and held each time."""
    claims = set(re.findall(r'Claim\(\s*"([^"]+)"', code_of(release, "game/*.cc")))
    test.assertEqual(re.findall(r"(?m)^broken: (.*)", output), [])
    test.assertEqual(set(re.findall(r"(?m)^kept: (.*)", output)), claims)
