import type { Dispatcher, Response } from "undici";
import { messageOf, Refusal } from "../../errors.ts";
import { proxyFor } from "../../model/remote/proxy.ts";
import { allowedUrl, guardedLookup } from "../../workspace/network/address.ts";

const MAX_BYTES = 20 * 1024 * 1024;
const TIME_LIMIT_MS = 60_000;
const MAX_REDIRECTS = 10;

export interface Download {
  status: number;
  contentType: string;
  bytes: Buffer;
}

/** GETs a URL, judging each redirect like the first address. Throws a `Refusal` that says what went wrong. */
export async function download(address: string, signal: AbortSignal, hosts: string[] = []): Promise<Download> {
  let url = allowedUrl(address, undefined, hosts);
  const { Agent, ProxyAgent, fetch } = await import("undici");
  const dispatchers: Dispatcher[] = [];
  const deadline = AbortSignal.timeout(TIME_LIMIT_MS);
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const proxy = proxyFor(url, process.env);
      const dispatcher = proxy ? new ProxyAgent(proxy) : new Agent({ connect: { lookup: guardedLookup } });
      dispatchers.push(dispatcher);
      const response = await fetch(url, {
        dispatcher,
        redirect: "manual",
        headers: { "user-agent": "milepost" },
        signal: AbortSignal.any([signal, deadline]),
      });
      const { status, headers } = response;
      const location = status >= 300 && status < 400 ? headers.get("location") : null;
      if (!location) return { status, contentType: headers.get("content-type") ?? "", bytes: await bodyOf(response) };
      await response.body?.cancel();
      url = allowedUrl(location, url, hosts);
    }
    throw new Refusal(`${address} redirects more than ${MAX_REDIRECTS} times. Try another source.`);
  } catch (error) {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    if (cause instanceof Refusal) throw cause;
    const reason = deadline.aborted
      ? `no full answer in ${TIME_LIMIT_MS / 1000} s`
      : messageOf(cause) || "no connection";
    throw new Refusal(`Could not fetch ${url.href}: ${reason}. Check the address, or try another source.`);
  } finally {
    await Promise.all(dispatchers.map((dispatcher) => dispatcher.destroy()));
  }
}

/** The limit counts unpacked bytes. */
async function bodyOf(response: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Refusal(`The page is over ${MAX_BYTES / 2 ** 20} MB. Download it with a command.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
