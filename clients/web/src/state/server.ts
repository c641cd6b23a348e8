import { signal } from "@preact/signals";
import { TienLenClient, type WatchOptions } from "tienlen-client";

// gRPC-Web, because Connect reports a refusal with an HTTP error, which browsers log as a fault.
export const server = new TienLenClient({ baseUrl: new URL(".", location.href).href });

/** False while the page's stream is broken and being mended. */
export const connected = signal(true);

/**
 * Runs a stream's reader until the returned function is called.
 *
 * A page in the back/forward cache would keep its stream open, holding one of the browser's six
 * connections and its player online. So the reader stops on `pagehide` and starts again on return.
 */
export function whileShown(read: (options: WatchOptions) => void): () => void {
  let reading: AbortController;
  const start = () => {
    reading = new AbortController();
    const onConnection = (now: boolean) => {
      connected.value = now;
    };
    read({ signal: reading.signal, onConnection });
  };
  const stop = () => {
    reading.abort();
    connected.value = true;
  };
  const restart = (event: PageTransitionEvent) => event.persisted && start();

  start();
  addEventListener("pagehide", stop);
  addEventListener("pageshow", restart);
  return () => {
    removeEventListener("pagehide", stop);
    removeEventListener("pageshow", restart);
    stop();
  };
}
