import { useEffect, useState } from "preact/hooks";
import { TablePhase } from "tienlen-client";
import { me, tabIsNew } from "../state/identity";
import { go, href, tableRoute } from "../state/routes";
import { text } from "../text";
import { Dock } from "./dock";
import { Felt } from "./felt";
import { Interval } from "./interval";
import "./table.css";
import { TableBar } from "./table-bar";
import { useTable } from "./use-table";

export function TableScreen({ tableId, code }: { tableId: string; code: string }) {
  const t = text.value;
  const [visit, setVisit] = useState(0);
  const feed = useTable(tableId, code, visit);
  const { table, ended } = feed;

  useEffect(() => {
    tabIsNew.value = false;
    // With its code in it, the address works as an invitation too.
    if (table?.code && table.code !== code) go(tableRoute(table), { replace: true });
  }, [table?.code]);

  const myTurn = table?.myTurn && ended === undefined;
  useEffect(() => {
    document.title = `${myTurn ? `● ${t.yourTurn} · ` : ""}${me.value?.name} · Tiến lên`;
  }, [myTurn, t]);

  if (!table || (ended !== undefined && table.phase !== TablePhase.CLOSED)) {
    return (
      <main class="table-notice">
        <h1>{ended === undefined ? t.connecting : ended || t.noLongerSeated}</h1>
        <a class="button" href={href({ page: "home" })}>
          {t.toLobby}
        </a>
      </main>
    );
  }

  const playing = table.phase === TablePhase.PLAYING;
  return (
    <div class="table-screen" data-phase={TablePhase[table.phase]} data-turn={table.turn}>
      <TableBar table={table} />
      <main>
        <Felt table={table} feed={feed} />
        <Dock key={table.handNumber} table={table} playing={playing} />
        {!playing && <Interval table={table} onSit={() => setVisit(visit + 1)} />}
        <div class="unseen" role="log">
          {feed.log.map(({ number, line }) => (
            <p key={number}>{line}</p>
          ))}
        </div>
      </main>
    </div>
  );
}
