import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Budget } from "./budget.ts";
import { sendProblem } from "./call.ts";
import { type Metered, openRecorder } from "./recorder.ts";
import { routeFor, withoutEndSlash } from "./routes.ts";
import { answerVisit, type OpenTrial, wireFor } from "./trial.ts";
import type { Upstream } from "./upstream.ts";

interface AccessOptions {
  upstream: Upstream;
  /** Is replaced if it exists. Keep it out of the harness's sight. */
  traceFile: string;
  /** `HARNESSBENCH_LLM_PROXY_ROUTES`. It need not exist. */
  routesFile?: string;
  budget?: Budget;
}

/** One trial's way to its model. */
export interface TrialAccess {
  key: string;
  openaiBaseUrl: string;
  anthropicBaseUrl: string;
  /** `HARNESSBENCH_LLM_PROXY_URL`. It holds the key, because harnesses that use it send a key of their own. */
  routesUrl: string;
  /** Revokes the key, ends the requests under way and completes the trace. Calling it again gives the same totals. */
  close(): Promise<Metered>;
}

export type RecordingProxy = Awaited<ReturnType<typeof startProxy>>;

interface Admitted {
  trial: OpenTrial;
  routesFile: string | undefined;
  underWay: Map<ServerResponse, Promise<void>>;
  close(): Promise<Metered>;
}

const KEY_IN_PATH = /^\/trial\/([^/]+)/;
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/** Listens on loopback. `keepAliveMs` is how often a harness hears from a model that is still reading its prompt. */
export async function startProxy({ keepAliveMs = 10_000, env = process.env } = {}) {
  const admitted = new Map<string, Admitted>();
  const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
    const url = new URL(incoming.url?.startsWith("/") ? origin + incoming.url : origin);
    const keys = keysOf(incoming, url);
    const access = keys.map((key) => admitted.get(key)).find((found) => found !== undefined);
    if (!access) {
      const message = "This key is unknown, or its trial has ended. Use the key in the harness's environment.";
      return sendProblem(response, wireFor(url.pathname), { kind: "key", message });
    }
    const visit = admit(access, incoming, response, url)
      .catch(() => void response.destroy())
      .finally(() => access.underWay.delete(response));
    access.underWay.set(response, visit);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    open({ upstream, traceFile, routesFile, budget }: AccessOptions): TrialAccess {
      const key = `sk-trial-${randomBytes(24).toString("hex")}`;
      const recorder = openRecorder(traceFile, [key, upstream.direct?.key ?? ""]);
      const memory = { kept: new Map(), given: new Map(), unspoken: new Set<never>() };
      const underWay: Admitted["underWay"] = new Map();
      let closing: Promise<Metered> | undefined;
      const close = () => {
        admitted.delete(key);
        for (const response of underWay.keys()) response.destroy();
        closing ??= Promise.all(underWay.values()).then(recorder.close);
        return closing;
      };
      const trial = { key, upstream, recorder, budget, env, keepAliveMs, ...memory };
      admitted.set(key, { trial, routesFile, underWay, close });
      return {
        key,
        openaiBaseUrl: `${origin}/v1`,
        anthropicBaseUrl: origin,
        routesUrl: `${origin}/trial/${key}`,
        close,
      };
    },
    /** Also closes every access that is still open. */
    async close(): Promise<void> {
      await Promise.all([...admitted.values()].map((access) => access.close()));
      server.close();
      server.closeAllConnections();
    },
  };
}

function keysOf({ headers }: IncomingMessage, url: URL): string[] {
  const bearer = headers.authorization?.replace(/^Bearer\s+/i, "");
  return [KEY_IN_PATH.exec(url.pathname)?.[1], bearer, headers["x-api-key"]].filter((key) => typeof key === "string");
}

async function admit({ trial, routesFile }: Admitted, incoming: IncomingMessage, response: ServerResponse, asked: URL) {
  const hungUp = new AbortController();
  response.once("close", () => hungUp.abort());
  const path = withoutEndSlash(asked.pathname.replace(KEY_IN_PATH, ""));
  const url = (await routeFor(path, routesFile)) ?? new URL(asked.origin + path);
  url.search ||= asked.search;
  const known = [asked.origin, trial.upstream.direct?.baseUrl ?? asked.origin];
  const isElsewhere = !known.some((address) => serverOf(new URL(address)) === serverOf(url));
  await answerVisit(trial, { incoming, response, url, isElsewhere, signal: hungUp.signal });
}

function serverOf({ protocol, hostname, port }: URL): string {
  return [protocol, LOOPBACK.includes(hostname) ? "loopback" : hostname, port].join(" ");
}
