"""The C# binding against the header and the library, under .NET and Mono. scripts/csharp.sh runs it."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from load.server import Server
from load.stack import ROOT

PROGRAMS = Path(os.environ["PHALANX_PROGRAMS"])
BUILT = Path(os.environ["PHALANX_CSHARP"])
HEADER = re.sub(r"//.*", "", (ROOT / "include/phalanx/client.h").read_text())
STRUCTS = dict(re.findall(r"typedef struct phalanx_(\w+) \{(.*?)\}", HEADER, re.DOTALL))

# Where C#'s name is not C's: System and UnityEngine have these, and no member may be named as its struct is.
RENAMED_STRUCTS = {"ClientEvent": "event", "HeroInput": "input", "ActionState": "action"}
RENAMED_MEMBERS = {("squad", "id"): "squad", ("buff", "id"): "buff", ("projectile", "type"): "projectile"}

SCENARIO = """
rules = 2
slot = [{ name = "red-1", team = "red", hero = "hero" }, { name = "blue-1", team = "blue", hero = "hero" }]
army = [{ team = "red", unit = "spearman", count = 60, at = [30, 30], order = "hold" },
        { team = "blue", unit = "spearman", count = 60, at = [130, 30], order = "hold" }]
map = { size = [160, 60] }
"""


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def fold(name: str) -> str:
    return name.replace("_", "").lower()


def kind_of(declaration: str) -> str:
    """As Layout.KindOf."""
    if "*" in declaration:
        return "pointer"
    kind = declaration.split()[0].replace("phalanx_status", "int32_t")
    return kind_of(STRUCTS[kind[8:]].split(";")[0]) if kind.startswith("phalanx_") else kind


def members_of(body: str) -> list[tuple[str, str]]:
    """The name and kind of each member of a C struct."""
    return [
        (name, kind_of(line))
        for line in body.split(";")[:-1]
        for name in re.findall(r"\(\*(\w+)\)", line)[:1] or re.findall(r"(\w+)(?:\[\d+\])?(?:,|$)", line)
    ]


def evaluate_in_c(expressions: list[str]) -> dict[str, str]:
    lines = "".join(f'printf("%lld\\n", (long long)({one}));' for one in expressions)
    source = BUILT / "layout.c"
    includes = "".join(f"#include <{name}>\n" for name in ("stddef.h", "stdio.h", "phalanx/client.h"))
    source.write_text(f"{includes}int main(void) {{ {lines} }}\n")
    run("cc", f"-I{ROOT}/include", source, "-o", BUILT / "layout")
    return dict(zip(expressions, run(BUILT / "layout").split(), strict=True))


class Dotnet(unittest.TestCase):
    runtime = [os.environ["DOTNET"], str(BUILT / "dotnet/Tests.exe")]
    folder: Path
    scenario: Path
    build: Path
    description: list[list[str]]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.scenario, cls.build = cls.folder / "quiet.toml", cls.folder / "packs"
        cls.scenario.write_text(SCENARIO)
        run(PROGRAMS / "phalanx", "content", "build", cls.scenario, "-o", cls.build)
        cls.description = [line.split() for line in run(*cls.runtime, "Describe").splitlines()]

    def described(self, subject: str) -> list[list[str]]:
        return [words[1:] for words in self.description if words[0] == subject]

    def test_every_function_is_bound_with_its_types_and_has_a_method(self) -> None:
        declared = {
            name: [kind_of(one) for one in [result, *parameters.split(",")] if one != "void"]
            for result, name, parameters in re.findall(r"(?ms)^PHALANX_API ([^(]*)\b(\w+)\((.*?)\);", HEADER)
        }
        exported = run("nm", "-Dj", "--defined-only", PROGRAMS / "../lib/libphalanx_client.so")
        self.assertEqual(set(declared), set(exported.split()))
        self.assertEqual({name: kinds for name, *kinds in self.described("function")}, declared)
        sources = "".join(path.read_text() for path in (ROOT / "integrations/csharp/Phalanx").glob("*.cs"))
        self.assertEqual(set(re.findall(r"Native\.(phalanx_\w+)\(", sources)), set(declared))

    def test_every_struct_is_laid_out_as_the_c_compiler_does(self) -> None:
        def c_name(name: str) -> str:
            return fold(RENAMED_STRUCTS.get(name, name.removeprefix("Native")))

        sizes = {c_name(name): size for name, size in self.described("struct")}
        members: dict[str, list[tuple[str, str, str]]] = {}
        for owner, name, offset, kind in self.described("member"):
            member = RENAMED_MEMBERS.get((c_name(owner), fold(name)), fold(name))
            members.setdefault(c_name(owner), []).append((member, offset, kind))
        places = [
            f"offsetof(phalanx_{s}, {name})" for s, body in STRUCTS.items() for name, _ in members_of(body)
        ]
        in_c = evaluate_in_c(places + [f"sizeof(phalanx_{struct})" for struct in STRUCTS])
        self.assertEqual(len(STRUCTS), len(re.findall(r"struct \w+ \{", HEADER)))
        for struct, body in STRUCTS.items():
            with self.subTest(struct):
                self.assertEqual(sizes[fold(struct)], in_c[f"sizeof(phalanx_{struct})"])
                expected = [
                    (fold(name), in_c[f"offsetof(phalanx_{struct}, {name})"], kind)
                    for name, kind in members_of(body)
                ]
                self.assertEqual(members[fold(struct)], expected)

    def test_every_constant_has_its_value(self) -> None:
        bound = {
            (fold(prefix + name), value)
            for owner, name, value in self.described("constant")
            for prefix in ("", re.sub("(Kind|Level|Flags)$", "", owner))
        }
        in_c = evaluate_in_c(re.findall(r"(PHALANX_\w+) (?:= -?)?\d", HEADER))
        self.assertIn("PHALANX_ERROR_IO", in_c)
        self.assertEqual({(fold(name[8:]), value) for name, value in in_c.items()} - bound, set())

    def test_it_joins_a_server_orders_and_draws_in_both_modes(self) -> None:
        with Server(PROGRAMS, str(self.scenario), "--open") as server:
            for mode, slot in [("lockstep", "red-1"), ("streamed", "blue-1")]:
                token = server.ask("/v1/join", {"mode": mode, "slot": slot})[1]["token"]
                run(*self.runtime, "JoinServer", token, mode)

    def test_it_hosts_chats_saves_loads_and_seeks_in_its_replay(self) -> None:
        run(*self.runtime, "HostSaveAndReplay", self.build, self.folder)
        run(PROGRAMS / "phalanx", "replay", "verify", self.folder / "战役.phr")

    def test_it_plays_over_a_games_own_transport_and_clock(self) -> None:
        run(*self.runtime, "UseOwnTransport", self.build)

    def test_it_reads_tables_picks_and_figures(self) -> None:
        run(*self.runtime, "ReadTheScene", self.build)

    def test_errors_and_what_callbacks_throw_become_exceptions(self) -> None:
        run(*self.runtime, "ThrowErrors", self.build)

    def test_a_steady_frame_allocates_nothing(self) -> None:
        run(*self.runtime, "AllocateNothing", self.build)


class Mono(Dotnet):
    runtime = ["mono", str(BUILT / "mono/Tests.exe")]
