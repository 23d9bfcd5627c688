import { useEffect, useRef, useState } from "preact/hooks";
import { type Documents, type Kind, keyOf, type RunIndex } from "../documents.ts";

const POLL_MS = 1000;

/** The documents inside an exported page. Null on a live one. */
const exported: Record<string, unknown> | null = JSON.parse(
  document.getElementById("documents")?.textContent ?? "null",
);

async function load<K extends Kind>(kind: K, run = "", name = ""): Promise<Documents[K]> {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  const response = await fetch(`document?${new URLSearchParams({ token, kind, run, name })}`);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export type Connection = "live" | "lost" | "export";

/** The list of runs, kept fresh while the tab is in sight. Its versions tell the rest of the page when to reload. */
export function useIndex(): { index?: RunIndex; connection: Connection } {
  const [index, setIndex] = useState(exported?.[keyOf("index")] as RunIndex | undefined);
  const [connection, setConnection] = useState<Connection>(exported ? "export" : "live");
  useEffect(() => {
    if (exported) return;
    const poll = async (first = false) => {
      try {
        if (first || !document.hidden) {
          setIndex(await load("index"));
          setConnection("live");
        }
      } catch {
        setConnection("lost");
      }
      setTimeout(poll, POLL_MS);
    };
    void poll(true);
  }, []);
  return { index, connection };
}

/**
 * A document, loaded again when `version` changes. The old one stays on the page until the new one is there, so that
 * nothing under the reader's eye or cursor is taken away. Undefined until the first has come.
 */
export function useDocument<K extends Kind>(
  kind: K,
  run: string,
  name: string,
  version: string | number,
): Documents[K] | undefined {
  const key = keyOf(kind, run, name);
  const [held, setHeld] = useState<{ key: string; request: number; document: Documents[K] }>();
  const [retries, setRetries] = useState(0);
  const requests = useRef(0);
  useEffect(() => {
    if (exported) return;
    const request = ++requests.current;
    load(kind, run, name).then(
      (document) => setHeld((old) => (old && old.request > request ? old : { key, request, document })),
      () => setTimeout(() => request === requests.current && setRetries(retries + 1), POLL_MS),
    );
  }, [key, version, retries]);
  return (exported?.[key] as Documents[K] | undefined) ?? (held?.key === key ? held.document : undefined);
}
