import type { Card } from "tienlen-client";

export const RANKS = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2"] as const;
const SUITS = ["spades", "clubs", "diamonds", "hearts"] as const;

export type Rank = (typeof RANKS)[number];
type Suit = (typeof SUITS)[number];

export interface Face {
  rank: Rank;
  suit: Suit;
}

/** What is printed on a card, by the numbering that the Card enum documents. */
export function faceOf(card: Card): Face {
  return { rank: RANKS[(card - 1) >> 2] as Rank, suit: SUITS[(card - 1) % 4] as Suit };
}

export function sorted(cards: readonly Card[], bySuit = false): Card[] {
  const suitOrder = (card: Card) => (bySuit ? (card - 1) % 4 : 0);
  return [...cards].sort((a, b) => suitOrder(a) - suitOrder(b) || a - b);
}
