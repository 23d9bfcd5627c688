/** The entries of `--allow-host`: a name or an address, `*.` for all names below one, and `:port` for one port only. */
import { isIP } from "node:net";

const ENTRY = /^(\*\.)?(\[[\da-f:.]+\]|[^\s:/?#@*\\%[\]]+)(?::(\d{1,5}))?$/i;

/** As a URL spells it: in lower case and Punycode, an address in its usual form, and with no final dot. */
function plainHost(host: string): string | undefined {
  return URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname.replace(/\.$/, "") : undefined;
}

/** The entry in its one spelling, or undefined if it is none. */
export function parseHostEntry(text: string): string | undefined {
  const [, wildcard = "", written = "", port] = ENTRY.exec(isIP(text) === 6 ? `[${text}]` : text) ?? [];
  const host = plainHost(written);
  if (!host || !/^(\[.*\]|[\w-]+(\.[\w-]+)*)$/.test(host) || (wildcard && (isIP(host) || host.startsWith("[")))) {
    return undefined;
  }
  if (port === undefined) return wildcard + host;
  return Number(port) >= 1 && Number(port) <= 65_535 ? `${wildcard}${host}:${Number(port)}` : undefined;
}

export function portOf({ port, protocol }: URL): number {
  return Number(port) || (protocol === "https:" ? 443 : 80);
}

export function allowsHost(entries: string[], hostname: string, port: number): boolean {
  const host = plainHost(hostname);
  return entries.some((entry) => {
    const [, wildcard, name, only] = ENTRY.exec(entry) ?? [];
    const isNamed = wildcard ? host?.endsWith(`.${name}`) : host !== undefined && host === name;
    return isNamed && (only === undefined || Number(only) === port);
  });
}
