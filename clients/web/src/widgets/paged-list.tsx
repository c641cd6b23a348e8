import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { explain } from "../state/notices";
import { text } from "../text";
import { Button } from "./button";

interface PagedListProps<T> {
  fetchPage(pageToken: string, signal: AbortSignal): Promise<[items: T[], nextPageToken: string]>;
  /** The list is fetched again when this changes. */
  version?: unknown;
  /** For lists that the server does not push. */
  pollMs?: number;
  empty: string;
  /** Draws one item as an `li`. */
  children(item: T): ComponentChildren;
}

export function PagedList<T>({ fetchPage, version, pollMs, empty, children }: PagedListProps<T>) {
  const [pages, setPages] = useState(1);
  const [shown, setShown] = useState<{ items: T[]; more: boolean }>();
  const [problem, setProblem] = useState("");

  useEffect(() => {
    const stopped = new AbortController();
    let poll: ReturnType<typeof setTimeout> | undefined;
    const schedule = () => {
      if (pollMs) poll = setTimeout(() => (document.hidden ? schedule() : load()), pollMs);
    };
    async function load() {
      try {
        const items: T[] = [];
        let token = "";
        for (let page = 0; page < pages && (page === 0 || token); page++) {
          const [fetched, next] = await fetchPage(token, stopped.signal);
          items.push(...fetched);
          token = next;
        }
        setShown({ items, more: token !== "" });
        setProblem("");
      } catch (error) {
        if (!stopped.signal.aborted) setProblem(explain(error));
      }
      if (!stopped.signal.aborted) schedule();
    }
    load();
    return () => {
      stopped.abort();
      clearTimeout(poll);
    };
  }, [pages, version]);

  const t = text.value;
  if (problem || !shown?.items.length) {
    return <p class="empty">{problem || (shown ? empty : t.loading)}</p>;
  }
  return (
    <>
      <ul class="rows">{shown.items.map(children)}</ul>
      {shown.more && (
        <Button look="quiet" action={() => setPages(pages + 1)}>
          {t.more}
        </Button>
      )}
    </>
  );
}
