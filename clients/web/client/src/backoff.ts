const FIRST_DELAY_MS = 200;
const LONGEST_DELAY_MS = 5000;

/**
 * Waits longer after each failure in a row, with jitter so that the players of a restarted
 * server do not all return at once. An abort ends the wait early.
 */
export function backOff(failures: number, signal?: AbortSignal): Promise<void> {
  const ceiling = Math.min(FIRST_DELAY_MS * 2 ** failures, LONGEST_DELAY_MS);
  return new Promise((resolve) => {
    const timer = setTimeout(finish, (ceiling * (1 + Math.random())) / 2);
    signal?.addEventListener("abort", finish);
    if (signal?.aborted) finish();

    function finish() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", finish);
      resolve();
    }
  });
}
