import { lookup } from "node:dns";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { Refusal } from "../../errors.ts";
import { allowsHost, portOf } from "../../text/hosts.ts";

/** Where clouds serve a machine's own credentials: link-local ranges, and a few addresses outside them. */
const FORBIDDEN_RANGES = [
  ["169.254.0.0", 16],
  ["100.100.100.200", 32],
  ["168.63.129.16", 32],
  ["192.0.0.192", 32],
  ["fe80::", 10],
  ["fd00:ec2::", 32],
  ["fd20:ce::254", 128],
  // 169.254.0.0/16 through NAT64.
  ["64:ff9b::a9fe:0", 112],
] as const;

const FORBIDDEN_NAMES = ["metadata", "metadata.google.internal", "metadata.goog", "instance-data"];

/** Whether a host name or an IP address is link-local or a cloud's metadata service. It makes no connection. */
export function isForbiddenHost(host: string): boolean {
  const bare = host.toLowerCase().replace(/^\[|\]$|\.$|%.*/g, "");
  if (!isIP(bare)) return FORBIDDEN_NAMES.includes(bare);
  const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");
  const forbidden = new BlockList();
  for (const [address, bits] of FORBIDDEN_RANGES) forbidden.addSubnet(address, bits, familyOf(address));
  return forbidden.check(bare, familyOf(bare));
}

function forbiddenHost(host: string): Refusal {
  return new Refusal(`${host} is a link-local or cloud metadata address, which tools may not fetch.`);
}

/** Throws a `Refusal` for a URL that may not be fetched. `base` is the URL that redirected to it. `hosts`, if any, are all that is allowed. */
export function allowedUrl(text: string, base?: URL, hosts: string[] = []): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new Refusal("Give a whole URL that starts with http:// or https://. For a file, use read_file.");
  }
  if (isForbiddenHost(url.hostname)) throw forbiddenHost(url.hostname);
  if (hosts.length > 0 && !allowsHost(hosts, url.hostname, portOf(url))) {
    throw new Refusal(`${url.host} may not be reached. The user allows only ${hosts.join(", ")} (--allow-host).`);
  }
  return url;
}

/** Judges the very addresses that will be connected to, so a name cannot stand in for a forbidden one. */
export const guardedLookup: LookupFunction = (host, options, done) => {
  lookup(host, options, (error, found, family) => {
    if (error) return done(error, "");
    const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
    done(addresses.some(isForbiddenHost) ? forbiddenHost(host) : null, found, family);
  });
};
