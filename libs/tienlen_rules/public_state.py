"""What everyone at the table knows, and how tricks, locks and places follow from the moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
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


@dataclass(frozen=True, slots=True)
class PublicState:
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

    def after(self, turns: Iterable[Turn]) -> "PublicState":
        """The table after these turns, checked as far as a spectator could check them.

        Raises ImpossiblePositionError, naming the first move that could not have been made.
        """
        progress = _Progress(self)
        for turn in turns:
            progress.take(turn)
        return progress.snapshot()

    def after_forfeit(self, seat: int) -> "PublicState":
        """The table after `seat` gives up, head to head, on its turn or not."""
        self.check_seat(seat)
        self.check_not_over()
        if self.seats != 2:
            raise ImpossiblePositionError("Only a hand at a table of two can be forfeited.")
        frozen = self.rules.frozen_seats and seat not in _seats_that_played(self.history)
        return replace(self._ended(1 - seat), forfeited=seat, frozen=(seat,) if frozen else ())

    def after_instant_win(self, win: InstantWin) -> "PublicState":
        """The table after a hand wins as dealt."""
        self.check_seat(win.seat)
        if not self.rules.instant_wins or self.history:
            raise ImpossiblePositionError(
                "An instant win needs the instant_wins option, and comes before any move."
            )
        return replace(self._ended(win.seat), instant_win=win)

    def _ended(self, winner: int) -> "PublicState":
        places = _ROUNDS[self.seats][winner]
        return replace(
            self, turn=None, to_beat=None, last_player=None, locked=frozenset(), places=places
        )


_ROUNDS = {
    seats: [tuple((first + step) % seats for step in range(seats)) for first in range(seats)]
    for seats in (2, 3, 4)
}
"""`_ROUNDS[seats][first]` is every seat in turn order, starting from `first`."""


def _seats_that_played(history: Iterable[Turn]) -> set[int]:
    return {seat for seat, move in history if move is not PASS}


class _Progress:
    """A PublicState being moved forward in place, so that a long history costs one snapshot.

    `playing` is the seats that hold cards and are not frozen. `in_trick` is those of them that
    are not locked out, in the order in which they will move; it is empty once the hand is over.
    """

    def __init__(self, start: PublicState) -> None:
        self.start = start
        self.cut_table = start.rules.cut_table
        self.rounds = _ROUNDS[start.seats]
        self.counts = list(start.counts)
        self.to_beat = start.to_beat
        self.last_player = start.last_player
        self.places = start.places
        self.frozen = start.frozen
        self.history = list(start.history)
        self.played = start.played
        self.trick_ends = start.trick_ends
        self.cuts = start.cuts
        self.playing = set(self.rounds[0]).difference(start.places, start.frozen)
        order = () if start.turn is None else self._playing_from(start.turn)
        self.in_trick = [seat for seat in order if seat not in start.locked]

    def take(self, turn: Turn) -> None:
        seat, move = turn
        self.history.append(turn)
        in_trick = self.in_trick
        if not in_trick:
            raise self._impossible("comes after the hand is over")
        if in_trick.pop(0) != seat:
            raise self._impossible("is out of turn")
        if move is not PASS:
            self._play(seat, move)
        elif self.to_beat is None:
            raise self._impossible("passes on a lead")
        if not in_trick or in_trick[0] == self.last_player:
            self._end_trick()

    def _play(self, seat: int, play: Play) -> None:
        if self.played & play.mask:
            raise self._impossible("uses a card that was already played")
        if self.to_beat is not None:
            if not self.cut_table.beats(play, self.to_beat):
                raise self._impossible("does not beat the play before it")
            if len(play.cards) >= 4 and play.is_bomb:
                self._note_cut(seat, play, self.to_beat)
        self.played |= play.mask
        self.to_beat = play
        self.last_player = seat
        left = self.counts[seat] = self.counts[seat] - len(play.cards)
        if left > 0:
            self.in_trick.append(seat)
        elif left == 0:
            self._go_out(seat)
        else:
            raise self._impossible("uses more cards than the seat holds")

    def _note_cut(self, seat: int, bomb: Play, play: Play) -> None:
        """Outranking a bomb with its own shape is a cut only if that bomb was itself a cut."""
        if not bomb.matches(play) or (self.cuts and self.cuts[-1].bomb == play):
            victim = self.last_player
            assert victim is not None
            index = len(self.history) - 1
            self.cuts += (Cut(index, seat, bomb, victim, play, victim in self.places),)

    def _go_out(self, seat: int) -> None:
        if self.start.rules.frozen_seats and not self.places:
            thawed = _seats_that_played(self.history)
            self.frozen = tuple(other for other in self.rounds[seat] if other not in thawed)
        self.places += (seat,)
        self.playing -= {seat, *self.frozen}
        if len(self.playing) <= 1:
            self.places += (*self.playing, *self.frozen)
            self.playing.clear()
        self.in_trick[:] = [other for other in self.in_trick if other in self.playing]

    def _end_trick(self) -> None:
        assert self.last_player is not None
        self.in_trick = self._playing_from(self.last_player)
        self.to_beat = self.last_player = None
        self.trick_ends += (len(self.history) - 1,)

    def _playing_from(self, first: int) -> list[int]:
        return list(filter(self.playing.__contains__, self.rounds[first]))

    def _impossible(self, fault: str) -> ImpossiblePositionError:
        return ImpossiblePositionError(f"Move {len(self.history)} {fault}.")

    def snapshot(self) -> PublicState:
        start = self.start
        return PublicState(
            rules=start.rules,
            first_hand=start.first_hand,
            opener=start.opener,
            counts=tuple(self.counts),
            turn=self.in_trick[0] if self.in_trick else None,
            to_beat=self.to_beat,
            last_player=self.last_player,
            locked=frozenset(self.playing.difference(self.in_trick)),
            places=self.places,
            frozen=self.frozen,
            history=tuple(self.history),
            played=self.played,
            trick_ends=self.trick_ends,
            cuts=self.cuts,
            forfeited=start.forfeited,
            instant_win=start.instant_win,
        )
