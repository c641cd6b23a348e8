import { useEffect, useRef } from "preact/hooks";
import { type FinishedHand, type Table, TablePhase } from "tienlen-client";
import { Reminder } from "../account/reminder";
import { Renewal } from "../account/renewal";
import { RulesInForce } from "../home/rule-options";
import { ReportHandButton } from "../moderation/report-button";
import { headline, iWon, mySeatIn } from "../results/outcome";
import { DownloadButton, ScoreSheet } from "../results/score-sheet";
import { contribute } from "../results/witness";
import { reviewBehind } from "../review/bookmark";
import { reviewsOffered } from "../review/offer";
import { InviteFriends } from "../social/invite-friends";
import { leaveTable } from "../state/leaving";
import { levelInForce } from "../state/levels";
import { attempt } from "../state/notices";
import { useConfirm } from "../state/questions";
import { href, reviewRoute } from "../state/routes";
import { server } from "../state/server";
import { maintenance } from "../state/status";
import { noteEntered } from "../state/tournaments";
import { text } from "../text";
import { namesOf, playerIdOf } from "../text/phrases";
import { AfterHand } from "../tournaments/after-hand";
import { Announcements } from "../widgets/announcements";
import { Button } from "../widgets/button";
import { Icon } from "../widgets/icon";
import { Blossoms } from "./blossoms";
import { ClosesIn } from "./closes-in";
import { HostControls, isHost } from "./host-controls";
import { dealsAtOnce } from "./in-hand";
import { Invite } from "./invite";
import { SeatList } from "./seat-list";
import { Terms } from "./terms";

interface IntervalProps {
  table: Table;
  /** Called when a spectator has taken a seat. */
  onSit(): void;
}

/** What lies on the table while no hand is in play: the last result, and getting ready. */
export function Interval(props: IntervalProps & { sawPlay: boolean; sawSeat: boolean }) {
  const { table, sawPlay, sawSeat, onSit } = props;
  const t = text.value;
  const { lastHand, code } = table;
  const closed = table.phase === TablePhase.CLOSED;
  const vacancy = table.seats.some(({ occupant }) => !occupant.case);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), [lastHand?.handNumber]);

  const dealAtOnce = dealsAtOnce(table);
  useEffect(() => void (dealAtOnce && attempt(() => getReady(table))), [dealAtOnce]);
  const { tournamentId } = table;
  useEffect(() => void (dealAtOnce && tournamentId && noteEntered(tournamentId, true)), []);
  const kind = tournamentId ? t.tournament : t.tableKinds[table.kind];

  const seating = (
    <>
      {code && <Invite code={code} label={t.tableCode} to={{ page: "join", code }} />}
      {code && <InviteFriends table={table} />}
      <SeatList table={table} />
      {isHost(table) ? (
        <HostControls table={table} />
      ) : (
        table.hintsOff && <p>{code ? t.hintsAreOff : t.reasons.HINTS_NOT_ALLOWED}</p>
      )}
    </>
  );
  return (
    <div class={`interval ${sawPlay || dealAtOnce ? "delayed" : ""}`}>
      <section class="paper" aria-labelledby="interval-heading">
        <div class="scroller">
          <h2 id="interval-heading" ref={heading} tabIndex={-1}>
            {lastHand ? headline(lastHand) : closed ? t.tableClosed : kind}
          </h2>
          <Announcements />
          {!tournamentId && <Renewal />}
          {lastHand && !tournamentId && <Reminder key={lastHand.handNumber} hand={lastHand} />}
          {lastHand && <Result table={table} hand={lastHand} />}
          {lastHand && code && !closed && (
            <details open={vacancy}>
              <summary>{t.seatsAndInvitation}</summary>
              {seating}
            </details>
          )}
          {!lastHand && !closed && (
            <>
              {seating}
              <RulesInForce rules={table.rules} seats={table.seats.length} />
            </>
          )}
        </div>
        <footer>
          {!closed && <NextHand table={table} onSit={onSit} />}
          {closed && !tournamentId && <Closed table={table} />}
          {closed && tournamentId && <AfterHand table={table} justPlayed={sawSeat} />}
        </footer>
      </section>
      {lastHand && iWon(lastHand) && <Blossoms />}
    </div>
  );
}

function getReady(table: Table) {
  const entropy = contribute(table, table.mySeat ?? 0);
  return server.table.ready({ tableId: table.id, handNumber: table.handNumber, entropy });
}

function Result({ table, hand }: { table: Table; hand: FinishedHand }) {
  const totals = table.seats.map((now, seat) =>
    now.occupant.case && playerIdOf(now) === playerIdOf(hand.participants[seat])
      ? now.score
      : undefined,
  );
  const mayExport = !table.code || mySeatIn(hand) >= 0;
  return (
    <>
      <ScoreSheet hand={hand} totals={table.tournamentId ? undefined : totals} />
      {mayExport && (
        <div class="actions centred">
          {reviewsOffered.value && (
            <a class="button quiet" href={href(reviewRoute(hand))}>
              <Icon name="chart" />
              {text.value.review}
            </a>
          )}
          <a
            class="button quiet"
            href={href({ page: "replay", id: table.id, hand: hand.handNumber })}
          >
            <Icon name="replay" />
            {text.value.replay}
          </a>
          <DownloadButton hand={hand} />
          <ReportHandButton hand={hand} />
        </div>
      )}
    </>
  );
}

function Closed({ table }: { table: Table }) {
  const t = text.value;
  const review = reviewBehind(table.id);
  return (
    <>
      <p role="status">{t.closeReasons[table.closeReason] ?? t.reasons.TABLE_CLOSED}</p>
      <a class={`button ${review ? "" : "primary"}`} href={href({ page: "home" })}>
        {t.toLobby}
      </a>
      {review && (
        <a class="button primary" href={review}>
          {t.backToReview}
        </a>
      )}
    </>
  );
}

function NextHand({ table, onSit }: IntervalProps) {
  const t = text.value;
  const { seats, mySeat, code } = table;
  const mine = mySeat === undefined ? undefined : seats[mySeat];
  const open = seats.flatMap(({ occupant }, seat) => (occupant.case ? [] : [seat]));
  const vacancy = open.length > 0;
  const mayFill = vacancy && mine?.ready && isHost(table);
  const awaited = namesOf(seats).filter((_, seat) => seat !== mySeat && !seats[seat]?.ready);
  const whom = awaited.length > 1 ? t.playerCount(awaited.length) : awaited[0];
  const waiting = vacancy ? t.waitingForPlayers(open.length) : whom && t.waitingFor(whom);
  const confirm = useConfirm();
  const leave = () => leaveTable(table.id, t.askLeave, confirm);

  async function sit() {
    await server.lobby.joinPrivateTable({ code });
    onSit();
  }

  async function fill() {
    const computer = levelInForce.value;
    for (const seat of open) {
      await server.table.changeSeat({ tableId: table.id, seat, computer, occupantId: "" });
    }
  }

  return (
    <>
      <Terms table={table} />
      <p>
        <span role="status">{maintenance.value ? t.noHandsForNow : waiting}</span>{" "}
        {table.deadline && <ClosesIn deadline={table.deadline} />}
      </p>
      {mine && <Button action={leave}>{t.leaveTable}</Button>}
      {mayFill && (
        <Button look="primary" action={fill}>
          {t.fillWithComputers}
        </Button>
      )}
      {mine && !mayFill && (
        <Button
          look="primary"
          icon={mine.ready ? "check" : undefined}
          disabled={mine.ready}
          action={() => getReady(table)}
        >
          {table.lastHand && !mine.ready ? t.nextHand : t.ready}
        </Button>
      )}
      {!mine && vacancy && code && (
        <Button look="primary" action={sit}>
          {t.takeSeat}
        </Button>
      )}
    </>
  );
}
