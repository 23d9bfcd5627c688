import { type Access, layersOf, type SandboxSpec } from "./layers.ts";

const SYSTEM = [
  "/usr",
  "/bin",
  "/sbin",
  "/opt",
  "/dev",
  "/System/Library",
  "/System/Cryptexes",
  "/System/Volumes/Preboot/Cryptexes",
  "/Library",
  "/Applications",
  "/nix/store",
  "/private/etc",
  "/private/var/db",
  "/private/var/select",
];

const BASE = [
  "(version 1)",
  "(deny default)",
  "(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm pseudo-tty)",
  "(allow signal process-info* (target same-sandbox))",
  '(allow file-read* (literal "/"))',
  '(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))',
  '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.logd"))',
];

/** Tests start servers. Unlike on Linux, the loopback address is the host's own. */
const LOOPBACK = [
  "(allow system-socket)",
  '(allow network-bind network-inbound (local ip "localhost:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
];

/** IP only: of the host's Unix sockets, just the name resolver's is allowed. */
const NETWORK = [
  "(allow system-socket)",
  '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
  '(allow network-bind network-inbound (local ip "*:*"))',
  '(allow file-read* (literal "/private/var/run/resolv.conf"))',
  '(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd"))',
];

/** The last rule that matches wins. Each names `file-read-data`, as a rule on one operation outranks a wildcard. */
const RULES: Record<Access, string> = {
  readable: "allow file-read* file-read-data",
  writable: "allow file-read* file-read-data file-write*",
  readOnly: "deny file-write*",
  hidden: "deny file-read-data file-write*",
};

/** The arguments that go between `sandbox-exec` and the command. Paths are parameters, so none needs quoting. */
export function seatbeltArguments(spec: SandboxSpec): string[] {
  const aliased = (writable: boolean) =>
    (spec.aliases ?? []).filter((alias) => alias.writable === writable).map(({ source }) => source);
  const { layers } = layersOf({
    ...spec,
    aliases: [],
    readable: [...SYSTEM, ...spec.readable, ...aliased(false)],
    writable: [...spec.writable, ...aliased(true)],
    hidden: ["/Library/Keychains", ...(spec.hidden ?? [])],
  });
  const rules = layers.map(({ access }, index) => `(${RULES[access]} (subpath (param "P${index}")))`);
  // As with a mount point, the folder that a rule names cannot itself be moved or swapped for a link.
  const pins = layers.map((_, index) => `(deny file-write-unlink (literal (param "P${index}")))`);
  const profile = [...BASE, ...(spec.network ? NETWORK : LOOPBACK), ...rules, ...pins].join("\n");
  return ["-p", profile, ...layers.map(({ path }, index) => `-DP${index}=${path}`), "--"];
}
