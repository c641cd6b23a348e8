/** The player's lobby, which arrives on the lobby's stream or on a table's, whichever is open. */
import { computed, signal } from "@preact/signals";
import type { Lobby, WatchLobbyResponse, WatchTableResponse } from "tienlen-client";
import { ChallengeStatus, TicketStatus } from "tienlen-client";
import { text } from "../text";
import { me } from "./identity";
import { attempt, notify } from "./notices";
import { go, route, tableRoute } from "./routes";
import { server, whileShown } from "./server";
import { inTab } from "./storage";

const REMEMBERED_PAIRINGS = 10;

export const lobby = signal<Lobby | undefined>(undefined);
export const onlineCount = signal(0);
export const myId = computed(() => me.value?.id);

// One player's lobby must not show to the next.
myId.subscribe(() => {
  lobby.value = undefined;
});

export function watchLobby(): () => void {
  return whileShown((options) =>
    attempt(async () => {
      for await (const { update } of server.watchLobby(options)) takeLobbyNews(update);
    }),
  );
}

export function takeLobbyNews(update: (WatchLobbyResponse | WatchTableResponse)["update"]): void {
  if (update.case !== "lobby" && update.case !== "heartbeat") return;
  onlineCount.value = update.value.onlineCount;
  if (update.case !== "lobby") return;
  tellOfRefusals(lobby.value, update.value);
  lobby.value = update.value;
  followPairing(update.value);
}

function tellOfRefusals(before: Lobby | undefined, now: Lobby): void {
  for (const { id, status, opponent } of now.outgoingChallenges) {
    const was = before?.outgoingChallenges.find((challenge) => challenge.id === id)?.status;
    if (was !== ChallengeStatus.PENDING || !opponent) continue;
    if (status === ChallengeStatus.DECLINED) notify(text.value.declined(opponent.name));
    if (status === ChallengeStatus.EXPIRED) notify(text.value.unanswered(opponent.name));
  }
}

/** Goes to a newly made table, once: the lobby goes on showing the pairing for a while. */
function followPairing({ ticket, incomingChallenges, outgoingChallenges, tables }: Lobby): void {
  const accepted = [...incomingChallenges, ...outgoingChallenges].filter(
    ({ status }) => status === ChallengeStatus.ACCEPTED,
  );
  const pairings = ticket?.status === TicketStatus.MATCHED ? [ticket, ...accepted] : accepted;
  const followed = inTab.get<string[]>("followed") ?? [];
  const table = tables.find(
    ({ id }) => !followed.includes(id) && pairings.some(({ tableId }) => tableId === id),
  );
  if (!table) return;
  inTab.set("followed", [table.id, ...followed].slice(0, REMEMBERED_PAIRINGS));
  const here = route.value;
  if (here.page !== "table" || here.id !== table.id) go(tableRoute(table));
}
