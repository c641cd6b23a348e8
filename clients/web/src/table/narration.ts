import type { Table, TableEvent } from "tienlen-client";
import { headline } from "../results/score-sheet";
import { text } from "../text";
import { describeMove, namesOf } from "../text/phrases";

/** An event in words, or nothing if it is not worth interrupting a listener for. */
export function narrate({ happening, table }: TableEvent, before: Table | undefined): string {
  if (!table) return "";
  const t = text.value;
  const names = namesOf(table.seats);
  switch (happening.case) {
    case "handDealt":
      return t.dealt(table.handNumber);
    case "moveMade":
      return describeMove(happening.value, names);
    case "handEnded":
      return table.lastHand ? headline(table.lastHand) : "";
    case "emoteSent":
      return `${names[happening.value.seat]}: ${t.emotes[happening.value.emote] ?? ""}`;
    case "seatChanged": {
      const { seat } = happening.value;
      const [was, now] = [before?.seats[seat], table.seats[seat]];
      const name = names[seat] ?? "";
      if (now?.occupant.case && !was?.occupant.case) return t.satDown(name);
      if (now?.absence && !was?.absence) return `${name}: ${t.absences[now.absence]}`;
      return now?.disconnected && !was?.disconnected ? `${name}: ${t.disconnected}` : "";
    }
    default:
      return "";
  }
}
