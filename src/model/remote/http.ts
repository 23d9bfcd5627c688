import type { ClientRequest, IncomingMessage } from "node:http";
import type { ModelRequest, OpenOptions } from "../model.ts";
import { proxyFor, throughProxy } from "./proxy.ts";

const CONNECT_MS = 10_000;

type Asker = Pick<ModelRequest, "role" | "subtask">;

/** Lets a gateway, or the evaluator, tell whose request it is. */
export function attribution({ role, subtask }: Asker): Record<string, string> {
  return { "x-milepost-role": role, ...(subtask && { "x-milepost-subtask": encodeURIComponent(subtask) }) };
}

export function headersFor(asker: Asker, authHeaders: Record<string, string>): Record<string, string> {
  return { "content-type": "application/json", "user-agent": "milepost", ...authHeaders, ...attribution(asker) };
}

/** The headers that let one request in. */
export type Authorize = (url: string, body: string) => Record<string, string> | Promise<Record<string, string>>;

/** Puts a cloud's credentials in place of the key that a provider's library sends. */
export function withAuth(send: typeof fetch, authorize: Authorize): typeof fetch {
  return async (url, init) => {
    const others = Object.entries(init?.headers ?? {}).filter(([name]) => !/^authorization$|api-key$/i.test(name));
    const headers = { ...Object.fromEntries(others), ...(await authorize(String(url), String(init?.body))) };
    return send(url, { ...init, headers });
  };
}

/**
 * A `fetch` for posting text to a model. Node's own gives up after five minutes without headers, which a busy local
 * server can exceed; this one waits as long as its signal allows. It follows no redirect, so a key goes only where it
 * was meant to, and it honours `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. The base URL's query goes with every request.
 */
export function patientFetch(baseUrl: string, env: OpenOptions["env"]): typeof fetch {
  const base = new URL(baseUrl);
  const proxy = proxyFor(base, env);
  const send = proxy ? throughProxy(proxy) : direct;
  if (!base.search) return send;
  return (url, init) => send(`${url}${String(url).includes("?") ? "&" : "?"}${base.search.slice(1)}`, init);
}

const direct: typeof fetch = async (input, { method, headers, body, signal } = {}) => {
  const url = new URL(String(input));
  // An `import()` reads every export, and on Node 24 one of those loads all of its fetch.
  const { request } =
    url.protocol === "https:" ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  signal?.throwIfAborted();
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    // Every caller passes plain headers and a string. Building a `Headers` would load all of Node's fetch first.
    const outgoing = request(url, { method, headers: headers as Record<string, string> }, resolve).on("error", reject);
    // Node's own `signal` option raises an uncaught error on the socket if it fires just as the response ends.
    signal?.addEventListener("abort", () => outgoing.destroy(), { once: true });
    limitConnecting(outgoing);
    // Node loads all of its fetch at the first mention of `Response`. That is best done while the model thinks.
    outgoing.end(body, () => Response);
  });
  return asResponse(incoming);
};

function limitConnecting(outgoing: ClientRequest): void {
  outgoing.once("socket", (socket) => {
    if (!socket.connecting) return;
    const giveUp = () => outgoing.destroy(Object.assign(new Error("no connection"), { code: "CONNECT_TIMEOUT" }));
    const timer = setTimeout(giveUp, CONNECT_MS);
    for (const event of ["connect", "close"]) socket.once(event, () => clearTimeout(timer));
  });
}

/** A dropped connection ends the body and does not fail it, since a failed stream loses what was not yet read. */
function asResponse(incoming: IncomingMessage): Response {
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      incoming.on("data", (chunk) => controller.enqueue(chunk)).on("close", () => controller.close());
    },
    cancel: () => void incoming.removeAllListeners("data").removeAllListeners("close").destroy(),
  });
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(body, { status: incoming.statusCode, statusText: incoming.statusMessage, headers });
}
