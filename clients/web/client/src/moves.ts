import { create } from "@bufbuild/protobuf";
import { Card } from "./gen/tienlen/v1/card_pb.js";
import { type Move, MoveSchema } from "./gen/tienlen/v1/game_pb.js";

/** The move that puts these cards down. */
export function play(cards: readonly Card[]): Move {
  return create(MoveSchema, { action: { case: "play", value: { cards: [...cards] } } });
}

/** The move that passes. */
export function pass(): Move {
  return create(MoveSchema, { action: { case: "passTurn", value: {} } });
}

/** The cards that a move puts down: none for a pass. */
export function cardsOf(move: Move | undefined): Card[] {
  return move?.action.case === "play" ? move.action.value.cards : [];
}

/** Cards as the server prints them, such as `3S 10H 2D`. */
export function cardText(cards: readonly Card[]): string {
  return cards.map((card) => Card[card].replace("CARD_", "")).join(" ");
}
