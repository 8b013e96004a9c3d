"""The manual, checked against itself and against the tool."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")]
ENVIRONMENT = os.environ | {"PATH": f"{os.environ['PHALANX_PROGRAMS']}:{os.environ['PATH']}"}


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def shell(command: str, folder: Path) -> str:
    return subprocess.check_output(["bash", "-ec", command], cwd=folder, env=ENVIRONMENT, text=True)


class Pages(unittest.TestCase):
    def test_every_link_leads_to_a_file_and_a_heading(self) -> None:
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
                with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_lists_every_page(self) -> None:
        listed = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
        self.assertEqual(listed, {page.name for page in ROOT.glob("docs/*.md")})

    def test_the_reference_is_what_the_tool_prints(self) -> None:
        self.assertEqual((ROOT / "docs/reference.md").read_text(), shell("phalanx content reference", ROOT))

    def test_the_tutorials_battle_is_won_by_taking_the_hill(self) -> None:
        blocks = re.findall(
            r"(?:`([^`\n]+)`:)?\n\n```\w*\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL
        )
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for file, text in blocks:
                if file:
                    (folder / file).write_text(text)
                elif text.startswith("phalanx content"):
                    shell(text, folder)
            order = "--set army.1.order=move --set army.1.target=[100,60]"
            result = json.loads(shell(f"phalanx run my-mod/scenarios/hill.toml {order} --json", folder))
        self.assertEqual((result["winner"], result["ending"]), ("red", "script"))
