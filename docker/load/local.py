"""A load test's stack as processes on loopback."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
import urllib.request
from pathlib import Path
from typing import Any

from .server import wait_for
from .stack import PROGRAMS, RELAYS, ROOT, SPECTATOR_CREWS, Cast, Relays, Stack, run, spectator_options

# There is no network here to cut. To its peers, a frozen process is the same.
SIGNALS = {
    "kill": signal.SIGKILL,
    "stop": signal.SIGTERM,
    "pause": signal.SIGSTOP,
    "unpause": signal.SIGCONT,
    "disconnect": signal.SIGSTOP,
    "connect": signal.SIGCONT,
}


def free_port(kind: socket.SocketKind = socket.SOCK_STREAM) -> int:
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def prometheus_path() -> str:
    """A PATH that has it. The package is unpacked and not installed, which would start a service."""
    folder = ROOT / "build/prometheus"
    path = f"{os.environ['PATH']}:{folder}/usr/bin"
    if not shutil.which("promtool", path=path):
        folder.mkdir(parents=True, exist_ok=True)
        apart = run("apt-cache", "search", "--names-only", "^promtool$").split()[:1]
        run("apt-get", "download", "prometheus", *apart, cwd=folder)
        for package in folder.glob("*.deb"):
            run("dpkg", "-x", package, folder)
    return path


class LocalStack(Stack):
    def __init__(self) -> None:
        self.env = os.environ | {"PATH": f"{PROGRAMS}:{prometheus_path()}"}
        self.env.pop("AGONES_SDK_HTTP_PORT", None)
        self.folder = Path(tempfile.mkdtemp(prefix="phalanx-load-"))
        self.server_host = "127.0.0.1"
        self.server_port = free_port()
        self.prometheus_port = free_port()
        self.rules = str(ROOT / "docker/alerts.yml")
        self.http_ports = {"server": self.server_port} | {relay: free_port() for relay in RELAYS}
        self.commands: dict[str, str] = {}
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def url_of(self, member: str) -> str:
        return f"http://127.0.0.1:{self.http_ports[member]}"

    def answers(self, member: str, route: str) -> bool:
        if self.processes[member].poll() is not None:
            raise RuntimeError(f"the {member} exited: {self.output(member)[1]}")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            direct.open(self.url_of(member) + route, timeout=5).close()
        except OSError:
            return False
        return True

    def up(self, cast: Cast) -> None:
        http = f"127.0.0.1:{self.server_port}"
        settings = (ROOT / "docker/prometheus.yml").read_text().replace("server:7780", http)
        # The file ends by finding the relays in DNS, where these are not.
        targets = [f"127.0.0.1:{self.http_ports[relay]}" for relay in RELAYS if cast.relays]
        settings = settings.split("dns_sd_configs")[0] + f"static_configs: [targets: {json.dumps(targets)}]\n"
        (self.folder / "prometheus.yml").write_text(settings.replace("alerts.yml", json.dumps(self.rules)))
        self.commands = {
            "prometheus": f"prometheus --config.file=prometheus.yml --storage.tsdb.path=metrics "
            f"--web.listen-address=127.0.0.1:{self.prometheus_port}",
            "server": f"phalanx-server {cast.server} --http {http} --record match.phr --resume --json "
            f"--log-json --listen 127.0.0.1:{free_port(socket.SOCK_DGRAM)}",
        }
        for member in self.commands:
            self.act("start", member)
        wait_for("the server", lambda: self.answers("server", "/healthz"), 120)
        for crew in range(1, cast.crews + 1):
            self.commands[f"bots-{crew}"] = f"phalanx-client-sim {cast.bots} --join http://{http} --json"
            self.act("start", f"bots-{crew}")
        if cast.relays:
            self.start_relays(cast.relays)

    def start_relays(self, relays: Relays) -> None:
        for relay in RELAYS:
            delayed = f"{self.url_of('relay-1')} --delay {relays.delay}"
            self.commands[relay] = (
                f"phalanx-server --relay {delayed if 'delayed' in relay else self.url_of('server')} "
                f"{relays.options} --listen 127.0.0.1:0 --http 127.0.0.1:{self.http_ports[relay]} "
                "--json --log-json"
            )
            self.act("start", relay)
        wait_for("the relays", lambda: all(self.answers(relay, "/readyz") for relay in RELAYS), 90)
        for crew in SPECTATOR_CREWS:
            self.commands[crew] = f"phalanx-client-sim {spectator_options(relays, crew, self.url_of)}"
            self.act("start", crew)

    def down(self) -> None:
        for process in self.processes.values():
            process.kill()
            process.wait()
        shutil.rmtree(self.folder)

    def running(self) -> set[str]:
        return {member for member, process in self.processes.items() if process.poll() is None}

    def act(self, action: str, member: str) -> None:
        if action == "start":
            with (
                open(self.folder / f"{member}.out", "a") as out,
                open(self.folder / f"{member}.log", "a") as log,
            ):
                command = shlex.split(self.commands[member])
                self.processes[member] = subprocess.Popen(
                    command, cwd=self.folder, env=self.env, stdout=out, stderr=log
                )
            return
        self.processes[member].send_signal(SIGNALS[action])
        if action in ("kill", "stop"):
            self.processes[member].wait(60)

    def output(self, member: str) -> tuple[str, str]:
        return (self.folder / f"{member}.out").read_text(), (self.folder / f"{member}.log").read_text()

    def verify(self) -> list[Any]:
        command = ["phalanx", "replay", "verify", str(self.folder), "--json"]
        verdict = json.loads(subprocess.run(command, env=self.env, capture_output=True, check=False).stdout)
        files: list[Any] = verdict.get("files") or [verdict]
        return files

    def beside_prometheus(self, *command: str) -> str:
        return run(*command, env=self.env)
