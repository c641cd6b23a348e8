import { useState } from "preact/hooks";
import { Absence, type Card, cardsOf, type Move, pass, play, type Table } from "tienlen-client";
import { sorted } from "../cards/faces";
import { attempt } from "../state/notices";
import { sortBySuit } from "../state/preferences";
import { server } from "../state/server";
import { text } from "../text";
import { cardNames, namesOf } from "../text/phrases";
import { Button } from "../widgets/button";
import "./dock.css";
import { Hand } from "./hand";
import { type Ruling, useRuling } from "./use-ruling";

interface Hint {
  turn: number;
  moves: Move[];
  shown: number;
}

/** The player's own cards and controls. */
export function Dock({ table, playing }: { table: Table; playing: boolean }) {
  const t = text.value;
  const { id: tableId, turn, mySeat } = table;
  const held = playing ? (table.view?.cards ?? []) : [];
  const absence = mySeat === undefined ? undefined : table.seats[mySeat]?.absence;
  const [picked, setPicked] = useState<Card[]>([]);
  const [hint, setHint] = useState<Hint>();
  const [answered, setAnswered] = useState<number>();

  const selection = picked.filter((card) => held.includes(card));
  // A move's reply can arrive before its event does.
  const myTurn = table.myTurn && !absence && answered !== turn;
  const ruling = useRuling({ ...table, myTurn }, selection);

  async function move(made: Move) {
    setAnswered(turn);
    try {
      await server.table.makeMove({ tableId, turn, move: made });
    } catch (error) {
      setAnswered(undefined);
      throw error;
    }
    setPicked((now) => now.filter((card) => !selection.includes(card)));
  }

  /** Asking again steps through the other suggestions. */
  async function suggest() {
    const next =
      hint?.turn === turn
        ? { ...hint, shown: (hint.shown + 1) % hint.moves.length }
        : { ...(await server.table.getHint({ tableId })), shown: 0 };
    setHint(next);
    setPicked(cardsOf(next.moves[next.shown]));
  }

  const canHint = myTurn && !table.rated;
  const commands = {
    play: () => ruling.canPlay && move(play(selection)),
    pass: () => ruling.canPass && move(pass()),
    hint: () => canHint && suggest(),
    sort: () => (sortBySuit.value = !sortBySuit.value),
    clear: () => setPicked([]),
  };

  const hinted = hint?.turn === turn ? cardsOf(hint.moves[hint.shown]) : undefined;
  const followsHint = hinted?.join() === sorted(selection).join();
  const status = !myTurn
    ? waitingWords(table)
    : hinted && followsHint
      ? t.hinted(hinted.length ? cardNames(hinted) : t.pass)
      : turnWords(table, ruling);

  if (mySeat === undefined) {
    return <p class="status watching">{playing ? `${t.watching} · ${status}` : t.watching}</p>;
  }
  return (
    <section class={`dock ${myTurn ? "my-turn" : ""}`} aria-label={t.yourCards} inert={!playing}>
      <p class={`status ${ruling.refusal ? "refused" : ""}`} role="status">
        {playing && status}
      </p>
      <Hand
        cards={sorted(held, sortBySuit.value)}
        selection={selection}
        usable={ruling.usable}
        onToggle={(card) =>
          setPicked((now) => (now.includes(card) ? now.filter((c) => c !== card) : [...now, card]))
        }
        onCommand={(name) => attempt(async () => commands[name]())}
      />
      <div class="controls">
        <Button look="tool" icon="sort" action={commands.sort}>
          <span>{t.sort}</span>
        </Button>
        {!table.rated && (
          <Button look="tool" icon="bulb" disabled={!canHint} action={commands.hint}>
            <span>{t.hint}</span>
          </Button>
        )}
        {absence === Absence.TIMED_OUT ? (
          <Button look="primary" action={() => server.table.reclaimSeat({ tableId })}>
            {t.takeSeatBack}
          </Button>
        ) : (
          <>
            <Button
              look={ruling.usable?.size === 0 ? "primary" : ""}
              disabled={!ruling.canPass}
              action={commands.pass}
            >
              {t.pass}
            </Button>
            <Button look="primary" disabled={!ruling.canPlay} action={commands.play}>
              {t.play}
            </Button>
          </>
        )}
      </div>
    </section>
  );
}

function turnWords({ view }: Table, { refusal, usable }: Ruling): string {
  const t = text.value;
  const opening = view?.mustInclude && t.mustOpenWith(cardNames([view.mustInclude]));
  if (refusal) {
    if (opening && refusal.reason === "MUST_INCLUDE_LOWEST_CARD") return opening;
    return t.reasons[refusal.reason ?? "UNAVAILABLE"];
  }
  if (usable?.size === 0) return t.onlyPass;
  return `${t.yourTurn}. ${opening || (view?.state?.toBeat ? t.beatOrPass : t.leadAnything)}`;
}

function waitingWords({ view, seats, mySeat = -1 }: Table): string {
  const t = text.value;
  const mine = view?.state?.seats[mySeat];
  const turnSeat = view?.state?.turnSeat ?? mySeat;
  if (mine?.frozen) return t.youAreFrozen;
  if (mine?.place) return t.youAreOut;
  if (seats[mySeat]?.absence) return t.reasons.SEAT_TAKEN_OVER;
  if (mine?.lockedOut) return t.reasons.LOCKED_OUT;
  return turnSeat === mySeat ? "" : t.waitingFor(namesOf(seats)[turnSeat] ?? "");
}
