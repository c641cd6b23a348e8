import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { useEffect, useState } from "preact/hooks";
import { server } from "../state/server";

const TICK_MS = 250;

/** The whole seconds left before a deadline, by the server's clock. */
export function useSecondsLeft(deadline: Timestamp): number {
  const end = timestampMs(deadline);
  const left = () => Math.max(0, Math.ceil((end - server.serverNow()) / 1000));
  const [, redraw] = useState(0);
  useEffect(() => {
    const ticking = setInterval(() => redraw(left()), TICK_MS);
    return () => clearInterval(ticking);
  }, [end]);
  return left();
}
