/** The drawings that cards refer to by id. A card is 100 wide and 140 high. */
import type { ComponentChildren } from "preact";

import { RANKS } from "./faces";

const NARROWED = { textLength: 24, lengthAdjust: "spacingAndGlyphs" };
const INK = "#231a18";
const GOLD = "#e2ac45";
const SKIN = "#f7d9b4";
const JADE = "#1f7a64";

/** Each fills a square of 20 around the origin. */
const SUIT_PATHS = {
  hearts: "M0 9.5C-4 4-9.5 1-9.5-4A4.9 4.9 0 010-5.5 4.9 4.9 0 019.5-4C9.5 1 4 4 0 9.5z",
  diamonds: "M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z",
  spades:
    "M0-10C3-5.5 9-2.5 9 2.2A4.3 4.3 0 011 4.4Q1.3 8 3.6 10H-3.6Q-1.3 8-1 4.4A4.3 4.3 0 01-9 2.2C-9-2.5-3-5.5 0-10z",
  clubs:
    "M-2.6-1.7A4.5 4.5 0 112.6-1.7 4.5 4.5 0 111 3.6Q1.2 8 3.6 10H-3.6Q-1.2 8-1 3.6A4.5 4.5 0 11-2.6-1.7z",
};

export function Artwork() {
  return (
    <svg class="artwork" aria-hidden="true">
      <defs>
        {Object.entries(SUIT_PATHS).map(([suit, path]) => (
          <path key={suit} id={suit} d={path} />
        ))}
        {RANKS.map((rank) => (
          <text key={rank} id={`rank-${rank}`} x="15" y="28" {...(rank === "10" && NARROWED)}>
            {rank}
          </text>
        ))}
        {/* The jack wears a nón lá, the queen a khăn vấn, and the king a winged court cap. */}
        <Court id="court-J" robe={JADE}>
          <path d="M42 39q1 13 8 14 7-1 8-14" fill="none" stroke="currentColor" />
          <path d="M31.5 37L50 20l18.5 17Q50 42 31.5 37z" fill={GOLD} />
          <path d="M37 32q13 3.5 26 0M43 26.5q7 2 14 0" fill="none" stroke-width=".5" />
        </Court>
        <Court id="court-Q" robe="currentColor" behind={<Turban />}>
          <path d="M41 43q-1-11 9-11t9 11q-6-2-9-7-3 5-9 7z" fill={INK} />
          <path d="M41 47v3M59 47v3" stroke={JADE} stroke-width="2" />
        </Court>
        <Court id="court-K" robe={GOLD}>
          <path d="M42 31c-14-7-15 5 0 2M58 31c14-7 15 5 0 2" fill={GOLD} />
          <path d="M40.5 38q-1-9 4-10 0-8 5.5-8t5.5 8q5 1 4 10z" fill="currentColor" />
          <path d="M40.5 35h19v3h-19zM50 26l2.5 3-2.5 3-2.5-3z" fill={GOLD} />
          <path d="M43 50q3-5 7-3.5 4-1.5 7 3.5-4-3-7-2-3-1-7 2zM47 51h6l-3 10z" fill={INK} />
        </Court>
        <g id="card-back">
          <rect x="1" y="1" width="98" height="138" rx="9" fill="#fbf3df" stroke="#0004" />
          <rect x="6" y="6" width="88" height="128" rx="5" fill="#a81f1a" />
          <g fill="none" stroke={GOLD} stroke-width="2">
            <rect x="12" y="12" width="76" height="116" rx="2" />
            <circle cx="50" cy="70" r="29" />
          </g>
          <path d={star(14, 25, 9)} transform="translate(50 70)" fill={GOLD} />
        </g>
      </defs>
    </svg>
  );
}

interface CourtProps {
  id: string;
  robe: string;
  behind?: ComponentChildren;
  children: ComponentChildren;
}

/** The upper half of a court card. */
function Court({ id, robe, behind, children }: CourtProps) {
  return (
    <g id={id} stroke={INK} stroke-width=".7" stroke-linejoin="round" stroke-linecap="round">
      {behind}
      <path d="M29 70q0-14 15-16v-4h12v4q15 2 15 16z" fill={robe} />
      <path d="M44 54l12 16h5L50 57l6-3" fill="#fbf3df" />
      <path d="M36 61v9M64 61v9" stroke="#fbf3df" stroke-width="1.2" stroke-dasharray=".1 3" />
      <ellipse cx="50" cy="42" rx="8.5" ry="10" fill={SKIN} />
      <path d="M45 42.5q1.5-1.3 3 0M52 42.5q1.5-1.3 3 0" fill="none" stroke-width="1" />
      <path d="M48 48q2 1.5 4 0" fill="none" stroke="#b3261e" stroke-width="1.1" />
      {children}
    </g>
  );
}

function Turban() {
  return (
    <>
      <ellipse cx="50" cy="35" rx="16" ry="14" fill={GOLD} />
      <ellipse cx="50" cy="36.5" rx="12.5" ry="10.5" fill={JADE} />
    </>
  );
}

function star(points: number, outer: number, inner: number): string {
  const corners = Array.from({ length: points * 2 }, (_, corner) => {
    const angle = (corner * Math.PI) / points;
    const radius = corner % 2 ? inner : outer;
    return `${(radius * Math.sin(angle)).toFixed(1)} ${(-radius * Math.cos(angle)).toFixed(1)}`;
  });
  return `M${corners.join("L")}z`;
}

const BIRD = "M-19-70l11-3q3-3 6-1l3-7 9 1-5 7 13 0-4 3 5 3-15-1 4 6-8 0-3-6q-4 1-6-1z";
const BIRDS = 10;

/** The face of a Đông Sơn bronze drum: a sun, rings of pattern, and a circle of flying birds. */
export function Drum() {
  return (
    <svg class="drum" viewBox="-100 -100 200 200" aria-hidden="true">
      <g fill="currentColor">
        <path d={star(14, 30, 10)} />
        {Array.from({ length: BIRDS }, (_, bird) => (
          <path key={bird} d={BIRD} transform={`rotate(${(bird * 360) / BIRDS})`} />
        ))}
      </g>
      <g fill="none" stroke="currentColor" stroke-width=".7">
        {[32, 34, 42, 44, 56, 58, 85, 87, 96, 99].map((radius) => (
          <circle key={radius} r={radius} />
        ))}
        <circle
          r="38"
          pathLength={36}
          stroke-width="3.5"
          stroke-linecap="round"
          stroke-dasharray="0 1"
        />
        <path d={star(30, 55, 45)} />
        <circle r="91.5" pathLength={480} stroke-width="6" stroke-dasharray="1 3" />
      </g>
    </svg>
  );
}
