"""Hosts a battle in this process, attacks with one slot's squads, and steps it to its end at full speed.

usage: python3 host.py LIBRARY BUILD_FOLDER REPLAY
"""

import sys

from binding import ENDED, NONE, Host, PhalanxError, Squad


def main(library: str, build: str, replay: str) -> None:
    host = Host(library, build=build, seed=1, record=replay, min_players=1)
    client = host.join(name="python")

    def step() -> None:
        host.call("step", 1)
        client.call("poll")

    while host.standing().tick < 10:
        step()
    for squad in client.get("squads", Squad):
        client.order("attack", squad=squad.squad)
    while (standing := host.standing()).phase != ENDED:
        if standing.tick % 300 == 10:
            print(f"tick {standing.tick}: {len(client.agents())} agents in sight")
        step()

    result = "a draw" if standing.winner == NONE else f"team {standing.winner} won"
    print(f"{result} at tick {standing.tick}, with hash {standing.hash:016x}")
    client.call("destroy")
    host.call("destroy")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except PhalanxError as failure:
        sys.exit(f"error: {failure.args[0]}")
