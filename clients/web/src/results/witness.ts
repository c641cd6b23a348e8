/** Keeps what each player in this browser saw of a hand, to check the deal against afterwards. */
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { cardsOf, type Table, TablePhase } from "tienlen-client";
import { me } from "../state/identity";
import { inBrowser } from "../state/storage";
import type { Witness } from "./verify";

const ENTROPY_BYTES = 32;
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const PREFIX = "witness.";

// A key for each hand and player, because tabs that rewrote one list would undo each other.
const keyOf = (tableId: string, hand: number) => `${PREFIX}${me.value?.id}.${tableId}.${hand}`;

export function witnessOf(tableId: string, handNumber: number): Witness | undefined {
  return inBrowser.get(keyOf(tableId, handNumber));
}

function keep(table: Table, witness: Witness): void {
  inBrowser.set(keyOf(table.id, table.handNumber), { ...witness, time: Date.now() });
}

/**
 * Entropy for the table's next hand, noted with the commitment that it answers. The same
 * commitment gets the same entropy, since the server keeps the first Ready that it hears; another
 * gets fresh entropy, since the server may have chosen it knowing the old.
 */
export function contribute(table: Table, seat: number): Uint8Array {
  const commitment = bytesToHex(table.commitment);
  const earlier = witnessOf(table.id, table.handNumber);
  const entropy =
    (earlier?.commitment === commitment && earlier.contribution?.entropy) ||
    bytesToHex(crypto.getRandomValues(new Uint8Array(ENTROPY_BYTES)));
  keep(table, { commitment, contribution: { seat, entropy }, cards: [] });
  return hexToBytes(entropy);
}

/** Notes the cards that a hand in play has shown so far. */
export function observe(table: Table): void {
  const { view } = table;
  if (table.phase !== TablePhase.PLAYING || !view?.state) return;
  const { moves, seats } = view.state;
  const earlier = witnessOf(table.id, table.handNumber);
  const cards = seats.map((_, seat) => {
    const played = moves.flatMap((made) => (made.seat === seat ? cardsOf(made.move) : []));
    const held = seat === view.seat ? view.cards : [];
    return [...new Set([...(earlier?.cards[seat] ?? []), ...played, ...held])];
  });
  keep(table, { commitment: bytesToHex(table.commitment), ...earlier, cards });
}

export function forgetOldWitnesses(): void {
  for (const key of inBrowser.keys(PREFIX)) {
    const time = inBrowser.get<{ time: number }>(key)?.time ?? 0;
    if (time < Date.now() - KEEP_MS) inBrowser.set(key, undefined);
  }
}
