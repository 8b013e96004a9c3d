"""Joins a server through the C interface, with nothing but ctypes, and marches a squad ten metres north.

usage: python3 play.py LIBRARY URL lockstep|streamed
"""

import base64
import json
import sys
import urllib.request

from binding import Client, PhalanxError, Squad


def request_token(url: str, mode: str) -> bytes:
    body = json.dumps({"name": "python", "mode": mode}).encode()
    request = urllib.request.Request(f"{url}/v1/join", body, {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=10) as answer:
        return base64.b64decode(json.load(answer)["token"])


def main(library: str, url: str, mode: str) -> None:
    client = Client.connect(library, lambda: request_token(url, mode))
    squad = client.play_until(lambda: [one for one in client.get("squads", Squad) if not one.is_hero])[0]
    team = client.standing().team

    def northing() -> float:
        members = [one for one in client.agents() if (one.team, one.squad) == (team, squad.squad)]
        return float(sum(one.position[1] for one in members) / max(len(members), 1))

    start = client.play_until(northing)
    client.order("move", squad=squad.squad, x=squad.centre[0], y=start + 10)
    client.play_until(lambda: northing() > start + 9)
    print(f"squad {squad.squad} marched from y = {start:.1f} to y = {northing():.1f}")
    client.call("destroy")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except PhalanxError as failure:
        sys.exit(f"error: {failure.args[0]}")
