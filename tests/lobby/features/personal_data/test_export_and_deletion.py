"""Export and deletion, held against the schema so that a new table cannot be forgotten."""

import json
from collections import defaultdict

import pytest

from tests.lobby.coach import QuickCoach
from tests.lobby.games import befriend, concede, deal, finished_hand, is_closed, raise_a_flag
from tienlen_lobby.api.exports import token_for
from tienlen_lobby.database import schema
from tienlen_lobby.features.personal_data import export
from tienlen_lobby.features.personal_data.queries import HOLDINGS, LEFT_OUT

NAME, SUBJECT, COMMENT = "Zyx Wvu", "user-zyx-77", "what zyx said"

NAME_NOBODY = {
    *("activity", "admin_keys", "kept_bans_key", "outbox_cursors", "replicas", "server_status"),
    *("signing_key", "subscriptions", "tables", "uptime", "webhook_failures", "webhooks"),
    *("ceilings", "seasons"),
}
# Other players' history, and the record of what operators did, outlive an account.
KEEP_THE_ID = {"hands", "audit_log"}
EXPORTED = {each.table.name for each in HOLDINGS}
EXCUSED = {table.name for table in LEFT_OUT}

pytestmark = pytest.mark.settings(turn_seconds=600, feed_retention_days=1)


def test_every_table_is_exported_or_has_a_reason_not_to_be():
    assert sorted([*EXPORTED, *EXCUSED, *NAME_NOBODY]) == sorted(schema.metadata.tables)
    for name in NAME_NOBODY:
        for column in schema.metadata.tables[name].columns:
            assert not column.references(schema.players.c.id), column
            assert "player_id" not in column.name, column


async def tables_holding(world, *texts):
    found = set()
    for name in schema.metadata.tables:
        for row in await world.sql(f"SELECT * FROM {name}"):
            cells = [cell if isinstance(cell, bytes) else str(cell).encode() for cell in row]
            if any(
                text.encode() in cell.lower() for cell in cells for text in map(str.lower, texts)
            ):
                found.add(name)
    return found


async def exported(call, **fields):
    data, token = defaultdict(list), ""
    while True:
        page = await call(page_token=token, **fields)
        for record in page.records:
            fields_shown = json.loads(record.json)
            fields_shown.pop("beganAt", None)  # A replica that stalls records its players afresh.
            data[record.kind].append(fields_shown)
        if not (token := page.next_page_token):
            return data


async def someone_who_has_done_everything(world, owner):
    zyx, other = world.stranger(), await world.guest("Other")
    zyx.session = (await owner.CreateSession(user_id=SUBJECT, name=NAME)).session
    await zyx.go_online()
    await owner.ScheduleSeason(name="Spring", monthly=True)
    later = {"start_time": world.in_seconds(3 * 86400), "length": {"seconds": 600}}
    made = (await zyx.CreateTournament(plan={"name": f"{NAME}'s cup", **later})).tournament
    await other.JoinTournament(code=made.code)
    await owner.ResolveFlag(flag_id=await raise_a_flag(world, zyx, other), resolution=NAME)
    unwilling = await world.guest("Unwilling")
    declined = (await zyx.CreateChallenge(opponent_id=unwilling.id)).challenge
    await unwilling.DeclineChallenge(challenge_id=declined.id)
    await befriend(zyx, unwilling)
    # No one player can come by both of these, nor one from the operator's server by either.
    await world.sql(f"INSERT INTO further_identities VALUES ('{zyx.id}', 'https://a', '{SUBJECT}')")
    await world.sql(f"INSERT INTO guest_codes VALUES ('{zyx.id}', 'recovery key', 'hash', 1, NULL)")
    await zyx.JoinQuickMatch(seats=4, request_id="1")
    challenge = (await zyx.CreateChallenge(opponent_id=other.id)).challenge
    accepted = await other.AcceptChallenge(challenge_id=challenge.id, request_id="1")
    table_id = accepted.challenge.table_id
    await concede(table_id, [zyx, other], other)
    world.ai.coach = QuickCoach()
    await zyx.ReviewHand(table_id=table_id, hand_number=1)
    await zyx.BlockPlayer(player_id=other.id)
    await other.BlockPlayer(player_id=zyx.id)
    await zyx.ReportPlayer(player_id=other.id, reason=5, comment=COMMENT, table_id=table_id)
    for _ in range(2):
        await other.ReportPlayer(player_id=zyx.id, reason=2, comment=NAME, table_id=table_id)
        [report] = (await owner.ListReports(reported_id=zyx.id)).reports
        if not (await owner.ListReports(resolved=True)).reports:
            await owner.ResolveReport(report_id=report.id, resolution=f"{NAME} is rude")
    reset = await owner.ImposeSanction(
        player_id=zyx.id, kind="SANCTION_KIND_NAME_RESET", reason=NAME, request_id="1"
    )
    await owner.LiftSanction(sanction_id=reset.sanction.id)
    await world.pass_time_until(lambda: world.sql("SELECT hands FROM hand_counts"))
    return zyx, other, table_id


async def test_an_export_has_something_from_every_table_that_names_the_player(world):
    owner = await world.staff()
    zyx, other, table_id = await someone_who_has_done_everything(world, owner)
    holding = await tables_holding(world, zyx.id, NAME, SUBJECT)
    assert EXPORTED <= holding <= EXPORTED | EXCUSED

    data = await exported(zyx.ExportAccount)
    assert list(data) == [each.kind for each in HOLDINGS]
    assert data["account"][0].items() >= {"name": NAME, "subject": SUBJECT, "banned": False}.items()
    assert data["hands"][0]["tableId"] == table_id
    assert data["reports_made"][0]["complaints"][0]["comment"] == COMMENT
    assert "handNumber" not in data["reports_made"][0]["complaints"][0]
    assert data["sanctions"][0]["formerName"] == NAME
    assert data["blocks"] == [{"blockedId": other.id}]
    assert data["codes"][0].keys() == {"purpose", "createdAt"}
    assert data["head_to_heads"][0]["firstWins"] + data["head_to_heads"][0]["secondWins"] == 1
    [about] = data["reports_about"]
    assert about.keys() == {"reasons", "names", "resolvedAt"}
    assert owner.name not in json.dumps(data)

    by_operator = await exported(owner.ExportPlayer, player_id=zyx.id)
    assert by_operator.pop("operators_actions")[1:] == data.pop("operators_actions")
    assert by_operator == data


async def test_deletion_leaves_nothing_but_an_id_in_hands_and_the_audit_log(world):
    owner = await world.staff()
    zyx, other, table_id = await someone_who_has_done_everything(world, owner)
    await zyx.DeleteAccount()
    await other.WatchTable(table_id=table_id).table_when(is_closed)
    # A closed table's log goes in an hour, and the results of requests in a day.
    assert await tables_holding(world, NAME, SUBJECT, COMMENT) <= {"events", "receipts"}
    await world.pass_time(8)  # Until their friends' replicas have been told that they are gone.
    await world.jump(86401)

    async def only_the_id_is_left():
        return await tables_holding(world, zyx.id) == KEEP_THE_ID

    await world.pass_time_until(only_the_id_is_left, at_most=70)
    assert await tables_holding(world, NAME, SUBJECT, COMMENT) == set()


async def test_pages_join_up_and_count_as_one_export_in_the_audit_log(world, monkeypatch):
    owner, (hand, people) = await world.staff(), await finished_hand(world)
    for _ in range(4):
        await deal(hand.table_id, people)
        await people[0].Resign(table_id=hand.table_id)
    await world.pass_time_until(lambda: world.sql("SELECT hands FROM hand_counts WHERE hands = 5"))
    whole = await exported(owner.ExportPlayer, player_id=people[0].id)
    assert [each["handNumber"] for each in whole["hands"]] == [5, 4, 3, 2, 1]
    monkeypatch.setattr(export, "_PAGE_SIZE", 2)
    assert await exported(owner.ExportPlayer, player_id=people[0].id) == whole
    assert len((await owner.ListAuditEntries(player_id=people[0].id)).entries) == 1


async def test_a_page_far_past_the_end_is_empty(world):
    player = await world.guest("An")
    page = await player.ExportAccount(page_token=token_for(export.Place("hands", 2**40)))
    assert (list(page.records), page.next_page_token) == ([], "")
