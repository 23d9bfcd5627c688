import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { z } from "zod";
import { parseJson } from "../../text/json.ts";
import { maybe } from "./json.ts";

const LARGEST_FILE = 1 << 20;

const routesSchema = z.record(z.string(), maybe(z.object({ upstream: z.url({ protocol: /^https?$/ }) }))).catch({});

/**
 * The address that Harness-Bench's routes file, `{"/prefix": {"upstream": URL}}`, gives for a path: the longest prefix
 * is replaced by its upstream. The file is read for each request, because the harness adds to it while it runs.
 */
export async function routeFor(path: string, file: string | undefined): Promise<URL | undefined> {
  const routes = routesSchema.parse(file && parseJson(await readUntrusted(file)));
  const [longest] = Object.entries(routes)
    .flatMap(([name, route]) => (route ? { ...route, prefix: withoutEndSlash(`/${name.replace(/^\//, "")}`) } : []))
    .filter(({ prefix }) => path === prefix || path.startsWith(`${prefix}/`))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  if (!longest) return undefined;
  const url = new URL(longest.upstream);
  url.pathname = withoutEndSlash(url.pathname) + path.slice(longest.prefix.length);
  return url;
}

export function withoutEndSlash(text: string): string {
  return text.replace(/\/+$/, "");
}

/** The harness owns the file, and could make it a link to one of ours, or a pipe that never ends. */
async function readUntrusted(file: string): Promise<string> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => {});
  try {
    const stats = await handle?.stat();
    if (!handle || !stats?.isFile() || stats.size > LARGEST_FILE) return "";
    return (await handle.readFile("utf8")).replace(/^\ufeff/, "");
  } finally {
    await handle?.close();
  }
}
