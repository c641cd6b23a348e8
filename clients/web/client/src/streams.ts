import { backOff } from "./backoff.js";
import { TienLenError } from "./errors.js";

export interface WatchOptions {
  /** Ends the stream quietly. */
  signal?: AbortSignal;
  /** Told `true` when messages start to arrive, and `false` when the connection is lost. */
  onConnection?: (connected: boolean) => void;
}

export interface Source<T> {
  /** Opens one connection, from where the last one stopped. */
  open(signal: AbortSignal): AsyncIterable<T>;
  /** How long a connection may be silent before it is given up as dead. */
  silenceLimitMs(): number;
  /** Whether an end with OK is final. */
  ends: boolean;
}

/** Joins a source's connections into one stream, which throws only what a retry cannot mend. */
export async function* reconnecting<T>(
  source: Source<T>,
  { signal, onConnection }: WatchOptions,
): AsyncGenerator<T, void> {
  let failures = 0;
  let connected: boolean | undefined;
  const report = (now: boolean) => {
    if (now !== connected) onConnection?.(now);
    connected = now;
  };

  while (!signal?.aborted) {
    let heard = false;
    try {
      for await (const message of untilSilent(source, signal)) {
        heard = true;
        failures = 0;
        report(true);
        yield message;
      }
      if (source.ends) return;
    } catch (cause) {
      if (signal?.aborted) return;
      const error = TienLenError.from(cause);
      const routine = error.reason === "STREAM_EXPIRED" || error.needsRefresh;
      if (routine && heard) continue;
      // A connection cut inside a message can surface under any code, but never with a reason.
      const broke = heard && error.reason === undefined;
      if (!(routine || broke || error.transient)) throw error;
    }
    report(false);
    await backOff(failures++, signal);
  }
}

/** One connection. Time that the reader spends on a message does not count as silence. */
async function* untilSilent<T>(source: Source<T>, signal: AbortSignal | undefined) {
  const connection = new AbortController();
  const abort = () => connection.abort();
  signal?.addEventListener("abort", abort);
  let watchdog = setTimeout(abort, source.silenceLimitMs());
  try {
    for await (const message of source.open(connection.signal)) {
      clearTimeout(watchdog);
      yield message;
      watchdog = setTimeout(abort, source.silenceLimitMs());
    }
  } finally {
    clearTimeout(watchdog);
    signal?.removeEventListener("abort", abort);
    abort();
  }
}
