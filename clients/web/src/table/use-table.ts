import { useEffect, useState } from "preact/hooks";
import type { Emote, Table, TableEvent } from "tienlen-client";
import { observe } from "../results/witness";
import { takeLobbyNews } from "../state/lobby";
import { explain } from "../state/notices";
import { server, whileShown } from "../state/server";
import { narrate } from "./narration";

const LOG_LINES = 8;

/** Something that just happened at a seat. `number` tells one from the next. */
export interface Moment {
  number: number;
  seat: number;
}

export interface Feed {
  table?: Table;
  /** Each seat's latest emote. */
  emotes: Record<number, Moment & { emote: Emote }>;
  /** The latest cut that was seen live. */
  cut?: Moment;
  /** What happened lately, in words, for screen readers. */
  log: { number: number; line: string }[];
  /** Set once the stream is over: why, or empty if it ended normally. */
  ended?: string;
}

/** Follows a table. Changing `visit` opens the stream afresh. */
export function useTable(tableId: string, code: string, visit: number): Feed {
  const [feed, setFeed] = useState<Feed>({ emotes: {}, log: [] });
  useEffect(
    () =>
      whileShown(async (options) => {
        let ended = "";
        try {
          for await (const { update } of server.watchTable({ tableId, code }, options)) {
            takeLobbyNews(update);
            if (update.case !== "snapshot" && update.case !== "event") continue;
            if (update.value.table) observe(update.value.table);
            setFeed((before) => after(before, update.value));
          }
        } catch (error) {
          ended = explain(error);
        }
        if (!options.signal?.aborted) setFeed((before) => ({ ...before, ended }));
      }),
    [tableId, visit],
  );
  return feed;
}

function after(feed: Feed, event: TableEvent): Feed {
  const { number, happening, table = feed.table } = event;
  const next = { ...feed, table, ended: undefined };
  const line = narrate(event, feed.table);
  if (line) next.log = [...feed.log, { number, line }].slice(-LOG_LINES);
  if (happening.case === "emoteSent") {
    const { seat, emote } = happening.value;
    next.emotes = { ...feed.emotes, [seat]: { number, seat, emote } };
  }
  if (happening.case === "moveMade" && happening.value.cut) {
    next.cut = { number, seat: happening.value.seat };
  }
  return next;
}
