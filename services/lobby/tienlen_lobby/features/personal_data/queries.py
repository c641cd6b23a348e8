"""Where each thing about a player is stored, and how it reads in their export.

A table that names a player needs a line in `HOLDINGS`, or a reason in `LEFT_OUT`. A test holds
both against the schema, and against what a played-in database really contains.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict
from sqlalchemy import (
    ColumnElement,
    Select,
    Subquery,
    Table,
    Text,
    and_,
    bindparam,
    func,
    or_,
    select,
)

from tienlen.v1.admin_pb2 import FlagKind, Report, SanctionRecord
from tienlen.v1.lobby_pb2 import ChallengeStatus, TicketStatus
from tienlen.v1.moderation_pb2 import ReportReason
from tienlen.v1.player_pb2 import Platform
from tienlen.v1.review_pb2 import HandReview
from tienlen.v1.rules_pb2 import RulePreset, Rules
from tienlen.v1.social_pb2 import InboxEntry
from tienlen.v1.table_pb2 import FinishedHand
from tienlen.v1.tournament_pb2 import Tournament
from tienlen_lobby.database import schema
from tienlen_lobby.database.connection import Connection

Record = dict[str, Any]

_ME = bindparam("player_id", type_=Text)


class Holding(NamedTuple):
    kind: str
    table: Table
    rows: Select[*tuple[Any, ...]]
    """A player's rows, newest first, so that purging old ones cannot move a later page."""
    record: Callable[[Record], Record] = dict
    widen: Callable[[Subquery], Select[*tuple[Any, ...]]] | None = None
    """Adds to a page what would cost too much to fetch for all the rows that it skips."""


def _holding(
    kind: str,
    table: Table,
    columns: str,
    *,
    whose: ColumnElement[bool] | None = None,
    by: str = "",
    record: Callable[[Record], Record] = dict,
) -> Holding:
    order = [*(table.c[name] for name in by.split()), *table.primary_key]
    rows = (
        select(*(table.c[name] for name in columns.split()))
        .where(table.c.player_id == _ME if whose is None else whose)
        .order_by(*(column.desc() for column in order))
    )
    return Holding(kind, table, rows, record)


def _offer(statuses: Any) -> Callable[[Record], Record]:
    return lambda row: (
        row
        | {
            "rules": MessageToDict(Rules.FromString(row["rules"])),
            "status": statuses.Name(row["status"]),
        }
    )


def _report_made(row: Record) -> Record:
    report = Report.FromString(row["body"])
    for complaint in report.complaints:
        complaint.ClearField("reported_name")
        complaint.ClearField("hand_number")  # It could tell who sat at a private table.
    made = Report(reported=report.reported, complaints=report.complaints, count=report.count)
    return MessageToDict(made) | {"resolved_at": row["resolved_at"]}


def _report_about(row: Record) -> Record:
    """With nothing that would tell who made it, such as its hand or its time."""
    complaints = Report.FromString(row["body"]).complaints
    return {
        "reasons": sorted({ReportReason.Name(each.reason) for each in complaints}),
        "names": sorted({each.reported_name for each in complaints}),
        "resolved_at": row["resolved_at"],
    }


def _sanction(row: Record) -> Record:
    record = SanctionRecord.FromString(row["body"])
    more = {"former_name": record.former_name or None, "ended_at": row["ended_at"]}
    return MessageToDict(record.sanction) | more


def _inbox_entry(row: Record) -> Record:
    return MessageToDict(InboxEntry.FromString(row["body"])) | {"read": row["read"]}


def _review(row: Record) -> Record:
    hand = {"table_id": row["table_id"], "hand_number": row["hand_number"]}
    return hand | MessageToDict(HandReview.FromString(row["body"]))


_challenges, _reports, _receipts = schema.challenges.c, schema.reports.c, schema.receipts.c
_histories, _asked = schema.histories.c, schema.friend_requests.c


def _with_bodies(page: Subquery) -> Select[*tuple[Any, ...]]:
    hands = schema.hands.c
    same = and_(hands.table_id == page.c.table_id, hands.hand_number == page.c.hand_number)
    body = select(hands.body).where(same).scalar_subquery()
    return select(body.label("body")).select_from(page).order_by(*(each.desc() for each in page.c))


HOLDINGS = (
    _holding(
        "account",
        schema.players,
        "id name issuer subject banned created_at seen_at bot avoids_bots challenge_policy "
        "appears_offline forgiven_at",
        whose=schema.players.c.id == _ME,
    ),
    _holding("further_identities", schema.further_identities, "issuer subject"),
    _holding(
        "sessions",
        schema.sessions,
        "issuer platform label created_at used_at expires_at",
        by="expires_at",
        record=lambda row: (
            row | {"platform": Platform.Name(row["platform"] or Platform.PLATFORM_UNSPECIFIED)}
        ),
    ),
    _holding("codes", schema.guest_codes, "purpose created_at expires_at"),
    _holding("friends", schema.friendships, "friend_id created_at", by="created_at"),
    # Without whether one was declined or withdrawn, which is the other player's own business.
    _holding(
        "friend_requests",
        schema.friend_requests,
        "sender_id recipient_id pending created_at",
        whose=or_(_asked.sender_id == _ME, _asked.recipient_id == _ME),
        by="created_at",
    ),
    _holding("inbox", schema.inbox, "body read", by="created_at", record=_inbox_entry),
    _holding(
        "hand_counts",
        schema.hand_counts,
        "preset seats public place hands cuts",
        record=lambda row: (
            row | {"preset": RulePreset.Name(row["preset"]), "place": row["place"] + 1}
        ),
    ),
    _holding("rating_changes", schema.rating_changes, "seats started_at change", by="started_at"),
    _holding(
        "head_to_heads",
        schema.head_to_heads,
        "first_id second_id first_wins second_wins",
        whose=or_(schema.head_to_heads.c.first_id == _ME, schema.head_to_heads.c.second_id == _ME),
    ),
    _holding("ratings", schema.ratings, "seats value hands mu sigma established peak"),
    _holding("seasons", schema.season_ratings, "season_id seats value hands rank"),
    # Without the counts that flags rest on, which would teach a cheat how far they may go.
    _holding(
        "opponents",
        schema.pairs,
        "first_id second_id seats met_at",
        whose=or_(schema.pairs.c.first_id == _ME, schema.pairs.c.second_id == _ME),
        by="met_at",
    ),
    _holding("tournaments_entered", schema.entrants, "tournament_id score hands wins rank"),
    _holding(
        "tournaments_made",
        schema.tournaments,
        "body",
        whose=schema.tournaments.c.organizer_id == _ME,
        by="starts_at",
        record=lambda row: MessageToDict(Tournament.FromString(row["body"]).plan),
    ),
    _holding(
        "unanswered_challenges",
        schema.rebuffs,
        "opponent_id changed_at",
        whose=schema.rebuffs.c.challenger_id == _ME,
    ),
    # Who has blocked the player is those players' own secret.
    _holding("blocks", schema.blocks, "blocked_id", whose=schema.blocks.c.blocker_id == _ME),
    _holding(
        "challenges",
        schema.challenges,
        "id challenger_id opponent_id rules status expires_at table_id",
        whose=or_(_challenges.challenger_id == _ME, _challenges.opponent_id == _ME),
        by="expires_at",
        record=_offer(ChallengeStatus),
    ),
    _holding(
        "tickets",
        schema.tickets,
        "id seats rules allow_computers status created_at table_id",
        record=_offer(TicketStatus),
    ),
    _holding("seats", schema.seats, "table_id"),
    _holding(
        "connections",
        schema.presence,
        "platform since",
        record=lambda row: {"platform": Platform.Name(row["platform"]), "began_at": row["since"]},
    ),
    Holding(
        "requests",
        schema.receipts,
        select(
            _receipts.method,
            func.count().label("times"),
            func.max(_receipts.created_at).label("last_at"),
        )
        .where(_receipts.player_id == _ME)
        .group_by(_receipts.method)
        .order_by(_receipts.method),
    ),
    _holding(
        "reports_made",
        schema.reports,
        "body resolved_at",
        whose=_reports.reporter_id == _ME,
        by="created_at",
        record=_report_made,
    ),
    # An open one is held back, or a player could ask after each hand who had just reported them.
    _holding(
        "reports_about",
        schema.reports,
        "body resolved_at",
        whose=and_(_reports.reported_id == _ME, _reports.resolved_at.is_not(None)),
        by="created_at",
        record=_report_about,
    ),
    _holding(
        "flags",
        schema.flags,
        "kind created_at resolved_at",
        whose=and_(
            or_(schema.flags.c.player_id == _ME, schema.flags.c.partner_id == _ME),
            schema.flags.c.resolved_at.is_not(None),
        ),
        by="created_at",
        record=lambda row: row | {"kind": FlagKind.Name(row["kind"])},
    ),
    _holding("sanctions", schema.sanctions, "body ended_at", by="created_at", record=_sanction),
    _holding("operators_actions", schema.audit_log, "action created_at"),
    _holding(
        "reviews_started",
        schema.review_starts,
        "table_id hand_number seat created_at",
        by="created_at",
    ),
    # Those of the player's own play, without who asked for them or when.
    _holding(
        "reviews", schema.reviews, "table_id hand_number body", by="created_at", record=_review
    ),
    Holding(
        "hands",
        schema.histories,
        select(_histories.ended_at, _histories.table_id, _histories.hand_number)
        .where(_histories.player_id == _ME)
        .order_by(*(each.desc() for each in list(schema.histories.primary_key)[1:])),
        lambda row: MessageToDict(FinishedHand.FromString(row["body"] or b"")),
        _with_bodies,
    ),
)

LEFT_OUT = {
    schema.hands: "It is exported through `histories`, and holds players by id alone.",
    schema.events: "It holds hidden cards. It goes an hour after its table closes.",
    schema.outbox: "It repeats what is exported, by id alone, for as long as the feed is kept.",
    schema.notices: "It holds only ids, for 15 minutes.",
    schema.status_changes: "It holds only ids, for 5 minutes.",
    schema.avoidances: "It holds only ids, for 10 minutes.",
    schema.jobs: "It holds only an id, until the job has run.",
    schema.kept_bans: "It has a row only once the account is gone.",
}


@cache
def _page(holding: Holding) -> Select[*tuple[Any, ...]]:
    page = holding.rows.offset(bindparam("skip")).limit(bindparam("most"))
    return holding.widen(page.subquery()) if holding.widen else page


async def rows(
    db: Connection, holding: Holding, player_id: str, skip: int, limit: int
) -> Sequence[Record]:
    found = await db.rows(_page(holding), player_id=player_id, skip=skip, most=limit)
    return [row._asdict() for row in found]
