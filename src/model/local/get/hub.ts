import type { Dispatcher, Response } from "undici";
import { z } from "zod";
import { causeOf, UsageError } from "../../../errors.ts";
import type { OpenOptions } from "../../model.ts";

export interface HubFile {
  path: string;
  url: string;
  size: number;
  /** Large files are known by their SHA-256, small ones by their git object id. */
  checksum: { kind: "sha256" | "git"; hex: string };
}

/** The hub does not have the model, or will not give it to this user. Asking again cannot help. */
export class HubRefusal extends UsageError {}

/** A mirror may fetch a whole file before it sends any. */
const SILENCE_MS = 120_000;

const Hex = z.string().regex(/^[0-9a-f]+$/);
const Listing = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.number().default(0),
    oid: Hex,
    lfs: z.object({ oid: Hex }).nullish(),
  }),
);

export async function listFiles(repo: string, options: OpenOptions): Promise<HubFile[]> {
  const hub = (options.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const files: HubFile[] = [];
  let page: string | undefined = `${hub}/api/models/${repo}/tree/main?recursive=true`;
  try {
    while (page?.startsWith(`${hub}/`)) {
      const response = await hubFetch(page, repo, options);
      for (const { type, path, size, oid, lfs } of Listing.parse(await response.json())) {
        if (type !== "file") continue;
        const url = `${hub}/${repo}/resolve/main/${path.split("/").map(encodeURIComponent).join("/")}`;
        files.push({ path, url, size, checksum: lfs ? { kind: "sha256", hex: lfs.oid } : { kind: "git", hex: oid } });
      }
      page = response.headers.get("link")?.match(/<([^>]+)>;\s*rel="next"/)?.[1];
    }
    return files;
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof UsageError) throw error;
    throw new UsageError(
      `Cannot get ${repo} from ${hub}: ${reasonOf(error)}. Check the network and HF_ENDPOINT, or name a model on this machine with -m local:PATH.`,
    );
  }
}

/** A successful response. `fetch` drops the token when it is redirected to another host. */
export async function hubFetch(url: string, what: string, options: OpenOptions, fromByte = 0): Promise<Response> {
  const token = options.env.HF_TOKEN?.trim();
  if (token && /[^!-~]/.test(token)) throw new UsageError("HF_TOKEN has characters that no token has. Set it again.");
  const headers = {
    ...(token ? { authorization: `Bearer ${token}` } : {}),
    ...(fromByte > 0 ? { range: `bytes=${fromByte}-` } : {}),
  };
  const { fetch } = await import("undici");
  const response = await fetch(url, { headers, signal: options.signal, dispatcher: await dispatcherFor(url, options) });
  if (response.ok) return response;
  await response.body?.cancel();
  if (![401, 403, 404].includes(response.status)) throw new Error(`it answered HTTP ${response.status}`);
  throw new HubRefusal(
    `${new URL(url).host} refused ${what} (HTTP ${response.status}). Check the name; a private or gated model needs HF_TOKEN, and a mirror may not carry it.`,
  );
}

/** Gives up on a silent server, and honours `HTTPS_PROXY` and `NO_PROXY`, neither of which Node's `fetch` can be told. */
async function dispatcherFor(url: string, { env, silenceMs = SILENCE_MS }: OpenOptions): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  const { protocol, hostname } = new URL(url);
  const limits = { headersTimeout: silenceMs, bodyTimeout: silenceMs };
  const proxy = protocol === "https:" ? env.https_proxy || env.HTTPS_PROXY : env.http_proxy || env.HTTP_PROXY;
  if (!proxy || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) return new Agent(limits);
  const address = proxy.includes("://") ? proxy : `http://${proxy}`;
  const noProxy = env.no_proxy ?? env.NO_PROXY ?? "";
  return new EnvHttpProxyAgent({ ...limits, httpProxy: address, httpsProxy: address, noProxy });
}

export function reasonOf(error: unknown): string {
  if (error instanceof z.ZodError || error instanceof SyntaxError) return "its answer is not a list of files";
  return causeOf(error);
}
