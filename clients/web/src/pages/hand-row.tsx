import { type FinishedHand, ScoreReason } from "tienlen-client";
import { absenceWords, placeWords } from "../results/outcome";
import { reviewsOffered } from "../review/offer";
import { href, reviewRoute } from "../state/routes";
import { text } from "../text";
import { playerIdOf, signed, when } from "../text/phrases";
import { rulesName } from "../text/rules";
import { Opponents } from "../widgets/opponents";

/** A finished hand in a list, as it went for one of its players. */
export function HandRow({ hand, playerId }: { hand: FinishedHand; playerId: string | undefined }) {
  const t = text.value;
  const { participants, record } = hand;
  const seat = participants.findIndex((one) => playerIdOf(one) === playerId);
  const place = (record?.result?.places.indexOf(seat) ?? 0) + 1;
  const facts = [
    record?.result?.instantWin && t.scoreReasons[ScoreReason.INSTANT_WIN],
    absenceWords(hand, seat),
    when(hand.endTime),
    rulesName(record?.rules, participants.length),
    hand.rated && t.rated,
    record?.copiedMoves !== undefined && t.anotherTry,
  ];
  return (
    <li>
      <span class={`place place-${place}`}>{placeWords(hand, seat)}</span>
      <span class="who grow">
        <Opponents seats={participants} of={playerId} />
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </span>
      <b class="figure">{signed(record?.result?.points[seat] ?? 0)}</b>
      <span class="hand-links">
        <a
          class="button small"
          href={href({ page: "replay", id: hand.tableId, hand: hand.handNumber })}
        >
          {t.replay}
        </a>
        {reviewsOffered.value && (
          <a class="button small" href={href(reviewRoute(hand, seat < 0 ? undefined : seat))}>
            {t.review}
          </a>
        )}
      </span>
    </li>
  );
}
