import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { RulesInForce } from "../home/rule-options";
import { ReportHandButton } from "../moderation/report-button";
import { headline } from "../results/outcome";
import { DownloadButton, ScoreSheet } from "../results/score-sheet";
import { bookmarkedStep } from "../review/bookmark";
import { reviewsOffered } from "../review/offer";
import { Review } from "../review/review";
import { SeatReminder } from "../review/seat-reminder";
import { lobby, tableElsewhere } from "../state/lobby";
import { correctRoute, type HandRoute, href, reviewRoute, tableRoute } from "../state/routes";
import { server } from "../state/server";
import { text } from "../text";
import { Button } from "../widgets/button";
import { Pending, useFetched } from "../widgets/fetched";
import { Stepper } from "./stepper";

/** A finished hand, with or without the coach's review. */
export function Replay(props: HandRoute) {
  return (
    <>
      {tableElsewhere.value && <SeatReminder table={tableElsewhere.value} />}
      <Hand {...props} />
    </>
  );
}

function Hand({ page, id: tableId, hand: handNumber, seat }: HandRoute) {
  const t = text.value;
  const reviewing = page === "review";
  const step = useSignal(reviewing ? bookmarkedStep(tableId, handNumber) : 0);
  const heading = useRef<HTMLHeadingElement>(null);
  const fetched = useFetched((signal) =>
    server.table.replayHand({ tableId, handNumber }, { signal }),
  );
  if (!fetched.value?.hand) return <Pending {...fetched} />;
  const { hand, positions } = fetched.value;
  // The reminder already leads back to a table with people.
  const live = lobby.value?.tables.find(
    ({ id }) => id === tableId && id !== tableElsewhere.value?.id,
  );

  // It stays one page, so Back still leads to wherever the replay was opened from.
  function review() {
    correctRoute(reviewRoute(hand));
    heading.current?.focus();
  }

  return (
    <div class="replay">
      <header>
        <h1 ref={heading} tabIndex={-1}>
          {reviewing ? t.review : t.replay} · {t.handNumber(handNumber)}
        </h1>
        {!reviewing && reviewsOffered.value && (
          <Button look="small" icon="chart" action={review}>
            {t.review}
          </Button>
        )}
      </header>
      {reviewing ? (
        <Review hand={hand} positions={positions} step={step} asked={seat} />
      ) : (
        <Stepper hand={hand} positions={positions} step={step} />
      )}
      <section class="paper">
        <h2>{headline(hand)}</h2>
        <RulesInForce rules={hand.record?.rules} seats={hand.participants.length} />
        <ScoreSheet hand={hand} />
        <div class="actions centred">
          <DownloadButton hand={hand} />
          <ReportHandButton hand={hand} />
          {live && (
            <a class="button primary" href={href(tableRoute(live))}>
              {t.backToTable}
            </a>
          )}
        </div>
      </section>
    </div>
  );
}
