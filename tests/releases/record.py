"""Records what this release stores and promises: `python -m tests.releases.record`.

Run it once, when a version is released. Later releases must open what it writes, so a folder that
exists is never written again.
"""

import asyncio
import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from importlib import metadata
from pathlib import Path

from google.protobuf.json_format import MessageToDict, MessageToJson
from google.protobuf.message_factory import GetMessageClass

from tests.lobby.games import challenge_table, deal, move, on_turn, play_out, private_table
from tests.lobby.people import METHODS
from tests.lobby.world import running_world
from tests.support.postgres import Postgres
from tienlen.v1.rules_pb2 import RULE_PRESET_SOUTHERN, Rules

RELEASES = Path(__file__).parent
# These follow the clock, or who is connected.
_PASSING = {"serverTime", "deadline", "disconnected", "cursor", "number", "nextPageToken"}


def lasting(value):
    if isinstance(value, dict):
        return {key: lasting(each) for key, each in value.items() if key not in _PASSING}
    return [lasting(each) for each in value] if isinstance(value, list) else value


async def play_a_past(world):
    """Returns what a later release must still answer, and a finished hand."""
    an, binh, chi, dung = people = [await world.guest(n) for n in ("An", "Bình", "Chi", "Dũng")]
    answers = []

    async def ask(person, method, **fields):
        request = GetMessageClass(METHODS[method].input_type)(**fields)
        response = await person.call(method, request)
        said = {"request": MessageToDict(request), "response": lasting(MessageToDict(response))}
        answers.append({"player": person.id, "method": method, **said})
        return response

    finished = await challenge_table(chi, dung)
    await deal(finished, [chi, dung])
    await play_out(finished, [chi, dung])
    await chi.LeaveTable(table_id=finished)

    live = await challenge_table(an, binh)
    await deal(live, [an, binh])
    await play_out(live, [an, binh])
    await deal(live, [an, binh])
    await move((await on_turn(live, [an, binh]))[0], live)
    mover, _ = await on_turn(live, [an, binh])
    legal = await mover.ListLegalMoves(table_id=live)
    once = {"table_id": live, "turn": legal.turn, "request_id": "made-before-the-upgrade"}
    await ask(mover, "MakeMove", move=legal.moves[0], **once)

    waiting = await private_table([chi], seats=4, rules=Rules(preset=RULE_PRESET_SOUTHERN))
    alone = (await dung.PlayComputer(seats=4)).table.id
    await dung.BlockPlayer(player_id=an.id)

    for person, table_id in [(an, live), (binh, live), (chi, finished), (dung, alone)]:
        await ask(person, "GetTable", table_id=table_id)
    await ask(an, "GetTable", code=(await chi.look(waiting)).code)
    for person in people:
        for method in ("GetProfile", "ListHands", "ListBlockedPlayers"):
            await ask(person, method)
    for method in ("GetLeaderboard", "ListLiveTables"):
        await ask(chi, method)
    hand = (await ask(an, "ExportHand", table_id=finished, hand_number=1)).hand
    facts = {
        "recorded_at": world.clock.now(),
        "refresh_tokens": {person.id: person.session.refresh_token for person in people},
        "live_table": {"id": live, "players": [an.id, binh.id]},
        "answers": answers,
    }
    return facts, hand


async def record(url, facts_path):
    async with running_world(url, turn_seconds=600) as world:
        facts, hand = await play_a_past(world)
    facts_path.write_text(json.dumps(facts, ensure_ascii=False) + "\n", encoding="utf-8")
    return hand


async def main():
    folder = RELEASES / metadata.version("tienlen")
    folder.mkdir()
    buf = Path(sys.executable).with_name("buf")
    image = [buf, "build", "--exclude-source-info", "--output", folder / "protos.binpb"]
    await asyncio.to_thread(subprocess.run, image, check=True)

    with tempfile.TemporaryDirectory() as scratch:
        hand = await record(f"sqlite:///{scratch}/lobby.db", folder / "sqlite.json")
        with closing(sqlite3.connect(f"{scratch}/lobby.db")) as database:
            database.execute("VACUUM INTO ?", [str(folder / "sqlite.db")])
    (folder / "hand.json").write_text(MessageToJson(hand, ensure_ascii=False) + "\n", "utf-8")

    with Postgres() as postgres:
        url = postgres.new_database()
        await record(url, folder / "postgres.json")
        postgres.client("pg_dump", "--format=custom", "--file", folder / "postgres.dump", url)


if __name__ == "__main__":
    asyncio.run(main())
