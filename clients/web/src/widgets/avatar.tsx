import type { Player } from "tienlen-client";
import type { Occupant } from "../text/phrases";
import { Icon } from "./icon";

const GLAZES = ["#a8321f", "#1f6f8b", "#7a4a9e", "#94600f", "#a82d62", "#3a7131", "#39519e"];

export function Avatar({ occupant }: { occupant: Occupant }) {
  if (occupant.case === "player") return <Initial player={occupant.value} />;
  return (
    <span class={`avatar ${occupant.case ?? "vacant"}`}>
      <Icon name={occupant.case ? "robot" : "plus"} />
    </span>
  );
}

export function Initial({ player }: { player: Pick<Player, "id" | "name"> }) {
  const sum = [...player.id].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return (
    <span class="avatar" style={{ background: GLAZES[sum % GLAZES.length] }} aria-hidden="true">
      {player.name.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? [...player.name][0]}
    </span>
  );
}
