import { useEffect, useRef, useState } from "preact/hooks";
import { type Documents, type Kind, keyOf, type Order, type RunIndex } from "../documents.ts";

const POLL_MS = 1000;
const SILENT_MS = 4000;

/** The documents inside an exported page. Null on a live one. */
const exported: Record<string, unknown> | null = JSON.parse(
  document.getElementById("documents")?.textContent ?? "null",
);

class Forbidden extends Error {}

async function ask(route: string, query: Record<string, string>, options?: RequestInit): Promise<Response> {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  const response = await fetch(`${route}?${new URLSearchParams({ token, ...query })}`, options);
  if (response.ok) return response;
  throw new (response.status === 403 ? Forbidden : Error)(await response.text());
}

async function load<K extends Kind>(kind: K, run = "", name = ""): Promise<Documents[K]> {
  return (await ask("document", { kind, run, name })).json();
}

/** Rejects with the server's reason. Under the page's own referrer policy, some browsers would hide its origin. */
export async function send(order: Order): Promise<void> {
  await ask("order", {}, { method: "POST", body: JSON.stringify(order), referrerPolicy: "strict-origin" });
}

/** `silent`: a request has had no answer for a while. `replaced`: another server has the port, and a new token. */
export type Connection = "live" | "silent" | "lost" | "replaced" | "failing" | "export";

function troubleOf(error: unknown): Connection {
  return error instanceof Forbidden ? "replaced" : error instanceof TypeError ? "lost" : "failing";
}

/** The list of runs, kept fresh while the tab is in sight. Its versions tell the rest of the page when to reload. */
export function useIndex(): { index?: RunIndex; connection: Connection; problem?: string } {
  const [index, setIndex] = useState(exported?.[keyOf("index")] as RunIndex | undefined);
  const [link, setLink] = useState<{ connection: Connection; problem?: string }>({
    connection: exported ? "export" : "live",
  });
  useEffect(() => {
    if (exported) return;
    const poll = async (first = false) => {
      const silence = setTimeout(() => setLink({ connection: "silent" }), SILENT_MS);
      try {
        if (first || !document.hidden) {
          setIndex(await load("index"));
          setLink({ connection: "live" });
        }
      } catch (error) {
        setLink({ connection: troubleOf(error), problem: (error as Error).message });
      }
      clearTimeout(silence);
      setTimeout(poll, POLL_MS);
    };
    void poll(true);
  }, []);
  return { index, ...link };
}

export const isExport = exported !== null;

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
