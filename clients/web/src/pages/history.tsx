import type { FinishedHand } from "tienlen-client";
import { mySeatIn } from "../results/score-sheet";
import { href } from "../state/routes";
import { server } from "../state/server";
import { text } from "../text";
import { namesOf, placeName, rulesName, signed, when } from "../text/phrases";
import { PagedList } from "../widgets/paged-list";

export function History() {
  const t = text.value;
  return (
    <div class="narrow stack">
      <h1>{t.history}</h1>
      <section class="panel">
        <PagedList
          fetchPage={async (pageToken, signal) => {
            const page = await server.table.listHands({ pageToken }, { signal });
            return [page.hands, page.nextPageToken];
          }}
          empty={t.noHands}
        >
          {(hand: FinishedHand) => <Row key={`${hand.tableId}/${hand.handNumber}`} hand={hand} />}
        </PagedList>
      </section>
    </div>
  );
}

function Row({ hand }: { hand: FinishedHand }) {
  const t = text.value;
  const { participants, record } = hand;
  const seat = mySeatIn(hand);
  const place = (record?.result?.places.indexOf(seat) ?? 0) + 1;
  const opponents = namesOf(participants).filter((_, other) => other !== seat);
  const facts = [when(hand.endTime), rulesName(record?.rules), hand.rated && t.rated];
  return (
    <li>
      <span class={`place place-${place}`}>{placeName(place, participants.length)}</span>
      <span class="who grow">
        <b class="name">{opponents.join(", ")}</b>
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </span>
      <b class="figure">{signed(record?.result?.points[seat] ?? 0)}</b>
      <a
        class="button small"
        href={href({ page: "replay", id: hand.tableId, hand: hand.handNumber })}
      >
        {t.replay}
      </a>
    </li>
  );
}
