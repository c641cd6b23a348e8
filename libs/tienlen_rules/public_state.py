"""What everyone at the table knows, and how tricks, locks and places follow from the moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from tienlen_rules.cards import DECK_SIZE
from tienlen_rules.errors import IllegalMoveError, ImpossiblePositionError, Refusal
from tienlen_rules.instant_wins import InstantWin
from tienlen_rules.options import Rules
from tienlen_rules.plays import PASS, Move, Play


class Turn(NamedTuple):
    """One move of a hand's history."""

    seat: int
    move: Move


@dataclass(frozen=True, slots=True)
class Cut:
    """Chặt: `cutter` played `bomb` on `victim`'s `play`."""

    index: int
    """Where the cut is in the history."""
    cutter: int
    bomb: Play
    victim: int
    play: Play
    victim_was_out: bool
    """Whether `play` was the victim's last cards."""


class PublicState(NamedTuple):
    """A position without the hands. Start from `opening`, and move on with `after`."""

    rules: Rules
    first_hand: bool
    """Whether this is a table's first hand, whose first play must hold the lowest card dealt."""
    opener: int
    """The seat that has, or had, the first lead."""
    counts: tuple[int, ...]
    """How many cards each seat holds."""
    turn: int | None
    """The seat to move; None once the hand is over."""
    to_beat: Play | None = None
    """The play on the table; None on a lead, and once the hand is over."""
    last_player: int | None = None
    """Who played `to_beat`."""
    locked: frozenset[int] = frozenset()
    """The seats that passed in this trick."""
    places: tuple[int, ...] = ()
    """Seats in finishing order so far; every seat once the hand is over."""
    frozen: tuple[int, ...] = ()
    """The frozen seats, in the order in which they are placed."""
    history: tuple[Turn, ...] = ()
    played: int = 0
    """The mask of every card in `history`."""
    trick_ends: tuple[int, ...] = ()
    """The index in `history` of each move that ended a trick, the hand's last move included."""
    cuts: tuple[Cut, ...] = ()
    forfeited: int | None = None
    """The seat that ended the hand by giving up."""
    instant_win: InstantWin | None = None

    @classmethod
    def opening(cls, rules: Rules, counts: Sequence[int], opener: int, *, first_hand: bool) -> Self:
        """The table before any move, with `counts` cards dealt to its seats."""
        rules.check(len(counts))
        if min(counts) < 1:
            raise ImpossiblePositionError("Every seat must be dealt at least one card.")
        if sum(counts) > DECK_SIZE:
            raise ImpossiblePositionError(f"A deck has {DECK_SIZE} cards, not {sum(counts)}.")
        state = cls(rules, first_hand, opener, tuple(counts), turn=opener)
        state.check_seat(opener)
        return state

    @property
    def seats(self) -> int:
        return len(self.counts)

    @property
    def is_over(self) -> bool:
        return self.turn is None

    def place_of(self, seat: int) -> int | None:
        """The seat's place from 1, once it is settled, as a frozen seat's is from the start."""
        if seat in self.places:
            return self.places.index(seat) + 1
        if seat in self.frozen:
            return self.seats - len(self.frozen) + self.frozen.index(seat) + 1
        return None

    def check_seat(self, seat: int) -> None:
        """Raise ImpossiblePositionError unless the table has this seat."""
        if not 0 <= seat < len(self.counts):
            raise ImpossiblePositionError(f"There is no seat {seat} at a table of {self.seats}.")

    def check_not_over(self) -> None:
        """Raise IllegalMoveError with GAME_OVER once the hand is over."""
        if self.turn is None:
            raise IllegalMoveError(Refusal.GAME_OVER, "The hand is over.")

    def check_opening(self, unplayed: int = 0) -> None:
        """Raise ImpossiblePositionError if a first hand was opened without the lowest card.

        `unplayed` is the mask of the cards that are known to be in someone's hand.
        """
        if self.first_hand and self.history:
            known = self.played | unplayed
            first = self.history[0].move
            if first is PASS or not first.mask & known & -known:
                raise ImpossiblePositionError("Move 1 does not hold the lowest card dealt.")

    def after(self, turns: Sequence[Turn]) -> "PublicState":
        """The table after these turns, checked as far as a spectator could check them.

        Raises ImpossiblePositionError, naming the first move that could not have been made.
        """
        return _advance(self, turns)

    def after_forfeit(self, seat: int) -> "PublicState":
        """The table after `seat` gives up, head to head, on its turn or not."""
        self.check_seat(seat)
        self.check_not_over()
        if self.seats != 2:
            raise ImpossiblePositionError("Only a hand at a table of two can be forfeited.")
        frozen = _yet_to_play([seat], self.history) if self.rules.frozen_seats else ()
        return self._ended(1 - seat)._replace(forfeited=seat, frozen=frozen)

    def after_instant_win(self, win: InstantWin) -> "PublicState":
        """The table after a hand wins as dealt."""
        self.check_seat(win.seat)
        if not self.rules.instant_wins or self.history:
            raise ImpossiblePositionError(
                "An instant win needs the instant_wins option, and comes before any move."
            )
        win.check(self.counts)
        return self._ended(win.seat)._replace(instant_win=win)

    def _ended(self, winner: int) -> "PublicState":
        places = _ROUNDS[self.seats][winner]
        return self._replace(
            turn=None, to_beat=None, last_player=None, locked=frozenset(), places=places
        )


_SMALLEST_BOMB = 4
_ROUNDS = {
    seats: [tuple((first + step) % seats for step in range(seats)) for first in range(seats)]
    for seats in (2, 3, 4)
}
"""`_ROUNDS[seats][first]` is every seat in turn order, starting from `first`."""


def _advance(start: PublicState, turns: Sequence[Turn]) -> PublicState:
    """The flow of a hand. It is one loop because every call to the engine replays a history.

    `playing` is the seats that hold cards and are not frozen. `in_trick` is those of them that
    are not locked out, in the order in which they will move; it is empty once the hand is over.
    """
    rounds, beats = _ROUNDS[start.seats], start.rules.cut_table.beats
    history, counts, played = (*start.history, *turns), list(start.counts), start.played
    to_beat, last_player = start.to_beat, start.last_player
    places, frozen, cuts = start.places, start.frozen, start.cuts
    trick_ends = list(start.trick_ends)
    playing = set(rounds[0]).difference(places, frozen)
    unlocked = playing - start.locked
    in_trick = [] if start.turn is None else [s for s in rounds[start.turn] if s in unlocked]

    for index, (seat, move) in enumerate(turns, len(start.history)):
        if not in_trick:
            raise _impossible(index, "comes after the hand is over")
        if in_trick.pop(0) != seat:
            raise _impossible(index, "is out of turn")

        if move is not PASS:
            if played & move.mask:
                raise _impossible(index, "uses a card that was already played")
            size = len(move.cards)
            if to_beat is not None and last_player is not None:
                if not beats(move, to_beat):
                    raise _impossible(index, "does not beat the play before it")
                if size >= _SMALLEST_BOMB and _is_cut(move, to_beat, cuts):
                    cuts += (Cut(index, seat, move, last_player, to_beat, last_player in places),)
            to_beat, last_player = move, seat
            played |= move.mask
            counts[seat] -= size
            if counts[seat] > 0:
                in_trick.append(seat)
            elif counts[seat] < 0:
                raise _impossible(index, "uses more cards than the seat holds")
            else:
                if start.rules.frozen_seats and not places:
                    frozen = _yet_to_play(rounds[seat], history[: index + 1])
                places, playing = _go_out(seat, places, playing, frozen)
                in_trick = [s for s in in_trick if s in playing]

        if last_player is None:
            raise _impossible(index, "passes on a lead")
        if not in_trick or in_trick[0] == last_player:
            in_trick = [*filter(playing.__contains__, rounds[last_player])]
            to_beat = last_player = None
            trick_ends.append(index)

    return PublicState(
        rules=start.rules,
        first_hand=start.first_hand,
        opener=start.opener,
        counts=tuple(counts),
        turn=in_trick[0] if in_trick else None,
        to_beat=to_beat,
        last_player=last_player,
        locked=frozenset(playing.difference(in_trick)),
        places=places,
        frozen=frozen,
        history=history,
        played=played,
        trick_ends=tuple(trick_ends),
        cuts=cuts,
        forfeited=start.forfeited,
        instant_win=start.instant_win,
    )


def _is_cut(play: Play, beaten: Play, cuts: Sequence[Cut]) -> bool:
    """Outranking a bomb with its own shape is a cut only if that bomb was itself a cut."""
    return not play.matches(beaten) or (bool(cuts) and cuts[-1].bomb == beaten)


def _go_out(
    seat: int, places: tuple[int, ...], playing: set[int], frozen: tuple[int, ...]
) -> tuple[tuple[int, ...], set[int]]:
    """The places, and the seats still playing, after `seat` plays its last card."""
    rest = playing - {seat, *frozen}
    if len(rest) > 1:
        return (*places, seat), rest
    return (*places, seat, *rest, *frozen), set()


def _yet_to_play(seats: Iterable[int], history: Iterable[Turn]) -> tuple[int, ...]:
    have_played = {seat for seat, move in history if move is not PASS}
    return tuple(seat for seat in seats if seat not in have_played)


def _impossible(index: int, fault: str) -> ImpossiblePositionError:
    return ImpossiblePositionError(f"Move {index + 1} {fault}.")
