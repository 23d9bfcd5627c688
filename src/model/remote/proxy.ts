import type { Dispatcher } from "undici";
import { UsageError } from "../../errors.ts";
import type { OpenOptions } from "../model.ts";

const LOOPBACK = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** The proxy that the environment names for this address. Loopback never goes through one. */
export function proxyFor(url: URL, env: OpenOptions["env"]): string | undefined {
  const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const proxy = env[variable.toLowerCase()] || env[variable];
  const exempt = (env.no_proxy || env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  if (!proxy || LOOPBACK.test(url.hostname) || exempt.some((entry) => covers(entry, url))) return undefined;
  const address = proxy.includes("://") ? proxy : `http://${proxy}`;
  if (/^https?:/.test(address) && URL.canParse(address)) return address;
  throw new UsageError(`${variable} is not an http or https address. Correct it, or add ${url.hostname} to NO_PROXY.`);
}

function covers(entry: string, { host, hostname }: URL): boolean {
  const domain = entry.replace(/^\*?\./, "");
  return entry === "*" || [host, hostname].some((name) => name === domain || name.endsWith(`.${domain}`));
}

export function throughProxy(uri: string): typeof fetch {
  let dispatcher: Dispatcher | undefined;
  return async (input, init) => {
    const undici = await import("undici");
    dispatcher ??= new undici.ProxyAgent({ uri, headersTimeout: 0, bodyTimeout: 0 });
    const settings = { dispatcher, redirect: "manual" as const };
    // The same function as Node's, under types of its own.
    return (undici.fetch as unknown as typeof fetch)(input, { ...init, ...settings });
  };
}
