"""A load test's stack as containers, under either kind of Compose."""

import json
import os
import subprocess
from typing import Any

from .images import build_images, succeeds
from .stack import ROOT, Cast, Stack, run


class ComposeStack(Stack):
    def __init__(self) -> None:
        self.project = f"phalanx-load-{os.getpid()}"
        compose = ["docker", "compose"] if succeeds("docker", "compose", "version") else ["docker-compose"]
        self.command = [*compose, "-p", self.project, "-f", str(ROOT / "docker/compose.yml")]
        self.env = os.environ | build_images()
        self.ids: dict[str, str] = {}

    def containers(self, *flags: str) -> dict[str, str]:
        labels = (
            '{{.ID}} {{.Label "com.docker.compose.service"}} {{.Label "com.docker.compose.container-number"}}'
        )
        own = f"label=com.docker.compose.project={self.project}"
        rows = [
            row.split() for row in run("docker", "ps", *flags, "-f", own, "--format", labels).splitlines()
        ]
        return {f"bots-{number}" if service == "bots" else service: id_ for id_, service, number in rows}

    def up(self, cast: Cast) -> None:
        self.env |= {
            "SERVER_OPTIONS": cast.server,
            "BOT_OPTIONS": cast.bots,
            "VERIFY_AFTER": str(cast.verify_after),
        }
        run(*self.command, "up", "-d", "--no-build", "--scale", f"bots={cast.crews}", env=self.env)
        self.ids = self.containers("-a")

    def down(self) -> None:
        run(*self.command, "down", "--volumes", "--timeout", "1", env=self.env)

    def running(self) -> set[str]:
        return set(self.containers())

    def act(self, action: str, member: str) -> None:
        network = ["network", action, f"{self.project}_match"]
        command = network if action in ("connect", "disconnect") else [action]
        run("docker", *command, self.ids[member])

    def output(self, member: str) -> tuple[str, str]:
        done = subprocess.run(
            ["docker", "logs", self.ids[member]], capture_output=True, text=True, check=True
        )
        return done.stdout, done.stderr

    def verify(self) -> list[Any]:
        run("docker", "wait", self.ids["verifier"], timeout=1200)
        verdict, log = self.output("verifier")
        if not verdict:
            raise RuntimeError(f"the verifier failed: {log}")
        files: list[Any] = json.loads(verdict).get("files") or [json.loads(verdict)]
        return files

    def beside_prometheus(self, *command: str) -> str:
        return run("docker", "exec", self.ids["prometheus"], *command)
