import { join, relative } from "node:path";
import { entryAt } from "../../system/files.ts";
import type { Link } from "../paths.ts";
import { type Layer, layerAt, layersOf, type SandboxSpec } from "./layers.ts";

/** Not `/run`, `/var` or `/tmp`: the host's sockets are there, and a read-only socket can still be connected to. */
const SYSTEM = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/etc",
  "/opt",
  "/sys",
  "/snap",
  "/nix/store",
  "/gnu/store",
  "/home/linuxbrew/.linuxbrew",
  "/var/cache/fontconfig",
  // Often a link into /run.
  "/etc/resolv.conf",
];

/** Root owns these, so it could read them even without its capabilities. */
const SYSTEM_SECRETS = ["/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssh", "/etc/ssl/private"];

/**
 * The arguments that go between `bwrap` and the command. `runProcess` gives it a session with no terminal. A second one
 * (`--new-session`) would put the sandbox beyond the watcher's reach before it is tied to its parent.
 */
export function bubblewrapArguments(spec: SandboxSpec): string[] {
  const { layers, links } = layersOf({
    ...spec,
    readable: [...SYSTEM, ...spec.readable],
    hidden: [...SYSTEM_SECRETS, ...(spec.hidden ?? [])],
  });
  const mounts = layers.filter((layer) => entryAt(layer.source ?? layer.path));
  const emptied = mounts.filter(isEmptiedFolder).map(({ path }) => path);
  const [whole, parts] = [mounts.filter(({ path }) => path === "/"), mounts.filter(({ path }) => path !== "/")];
  const mount = (layer: Layer) => mountOf(layer, spec);
  return [
    ...["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"],
    ...(spec.network || spec.loopback ? ["--share-net"] : []),
    ...whole.flatMap(mount),
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...(whole.length > 0 ? ["--tmpfs", "/run"] : []),
    ...parts.flatMap(mount),
    ...links.filter((link) => isMissing(link, mounts)).flatMap(({ target, path }) => ["--symlink", target, path]),
    ...[...emptied, ...(whole.length > 0 ? [] : ["/"])].flatMap((path) => ["--remount-ro", path]),
    ...["--chdir", spec.cwd, "--"],
  ];
}

function isEmptiedFolder({ access, path }: Layer): boolean {
  return access === "hidden" && entryAt(path)?.isDirectory() === true;
}

function mountOf(layer: Layer, { overlay }: SandboxSpec): string[] {
  const { access, path, source = path } = layer;
  if (access === "hidden") return isEmptiedFolder(layer) ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  if (overlay && access === "writable") return ["--overlay-src", source, "--tmp-overlay", path];
  return [access === "writable" ? "--bind" : "--ro-bind-try", source, path];
}

/** A link has to be made unless a mount shows it, or it is left in an alias from an earlier command. */
function isMissing(link: Link, mounts: Layer[]): boolean {
  const below = layerAt(mounts, link.path);
  if (!below || below.access === "hidden") return true;
  return below.source !== undefined && !entryAt(join(below.source, relative(below.path, link.path)));
}
