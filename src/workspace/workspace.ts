import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { Refusal } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { distrust } from "../system/trusted-path.ts";
import { dotGitFor } from "./git/controls.ts";
import { credentialsIn, OUTPUT_FOLDER } from "./guarded.ts";
import { settingsGuards } from "./guards.ts";
import { listFiles } from "./list.ts";
import { ignoresCase, isWithin, realPath, spelledFrom } from "./paths.ts";
import { asOnDisk } from "./spelling.ts";

export interface WorkspacePath {
  absolute: string;
  /** With forward slashes and links resolved. A path outside the workspace that the user allowed stays absolute. */
  relative: string;
}

export interface WorkspaceOptions {
  root: string;
  /** Absolute paths of the records and the state folder. No tool can write them or anything below them. */
  reserved: string[];
  /** Absolute. Tools cannot read it, except for `output/`, which they know as `.milepost/output/`. */
  stateDir: string;
  allowRead: string[];
  allowWrite: string[];
}

/** The folder that a run works in, and the only way from a model's path to a real one. */
export interface Workspace extends Readonly<WorkspaceOptions> {
  /** Throws a `Refusal` for a path that leaves the workspace, symlinks included, or that writes to a record. */
  resolve(path: string, access: "read" | "write"): WorkspacePath;
  /**
   * Relative paths of the files that match a glob or lie below a folder, sorted. Records are left out; so are `.git`,
   * `node_modules` and the like, unless the pattern names them.
   */
  list(pattern?: string, limit?: number): Promise<{ paths: string[]; more: boolean }>;
}

/** The paths of the result are real: their links are resolved. */
export function openWorkspace(options: WorkspaceOptions): Workspace {
  const places: WorkspaceOptions = {
    root: realPath(options.root),
    reserved: options.reserved.map(realPath),
    stateDir: realPath(options.stateDir),
    allowRead: options.allowRead.map(realPath),
    allowWrite: options.allowWrite.map(realPath),
  };
  distrust([places.root, ...places.allowWrite]);
  const resolve = confine(places, ignoresCase(places.root));
  const scope = { ...places, resolve };
  return { ...scope, list: (pattern, limit) => listFiles(scope, pattern, limit) };
}

/** The rules of {@link Workspace.resolve}. `foldCase` makes them hold for every spelling of a name. */
export function confine(places: WorkspaceOptions, foldCase: boolean): Workspace["resolve"] {
  const { root, stateDir, allowRead, allowWrite } = places;
  const fold = (path: string) => (foldCase ? path.normalize("NFC").toUpperCase().toLowerCase() : path);
  const inAny = (folders: string[], path: string) => folders.some((folder) => isWithin(fold(folder), fold(path)));
  const output = join(stateDir, "output");
  const outputAlias = join(root, OUTPUT_FOLDER);
  const records = [...places.reserved, stateDir, outputAlias];
  const stores = credentialsIn(realPath(homedir()));
  // A folder in a store that the user has opened, such as that of skills, opens no more of the store.
  const holdsKeys = (real: string) =>
    stores.some(
      (store) =>
        inAny([store], real) &&
        ![root, ...allowRead, ...allowWrite].some((allowed) => isWithin(store, allowed) && isWithin(allowed, real)),
    );

  function whyNotRead(real: string): string | undefined {
    if (isWithin(output, real)) return undefined;
    if (inAny([stateDir], real)) return `is Milepost's own state. Only ${OUTPUT_FOLDER}/ can be read there.`;
    if (![root, ...allowRead, ...allowWrite].some((folder) => isWithin(folder, real))) {
      return "leads outside the workspace. Use a relative path inside it.";
    }
    return holdsKeys(real) ? "holds the user's keys, which tools may not use." : undefined;
  }

  function whyNotWrite(real: string, asked: string): string | undefined {
    if (inAny(records, real)) {
      return "is a record that Milepost keeps itself, so you need not write it. Put your own work in another file.";
    }
    const folder = [root, ...allowWrite].find((allowed) => isWithin(allowed, real));
    if (!folder) return inAny(allowRead, real) ? "is read-only. Write inside the workspace." : whyNotRead(real);
    const inGit = [real, asked].some((path) => fold(relative(folder, path)).split(sep).includes(".git"));
    if (inGit) return "is git's own, and file tools may not change it. Use git commands.";
    const nearest = dotGitFor(dirname(real));
    const guarded = settingsGuards(places, process.env, nearest ? [nearest] : []).map(({ path }) => realPath(path));
    if (inAny(guarded, real)) return whyNotRead(real) ?? "holds settings or hooks that only the user may change.";
    return whyNotRead(real);
  }

  return (path, access) => {
    const asked = asOnDisk(absoluteFrom(root, path));
    const traced = realPath(asked);
    const real = isWithin(outputAlias, traced) ? realPath(join(output, relative(outputAlias, traced))) : traced;
    const reason = (access === "read" ? whyNotRead(real) : whyNotWrite(real, asked)) ?? whyNotAFile(real);
    if (reason) throw new Refusal(`${path} ${reason}`);
    const shown = isWithin(output, real) ? join(outputAlias, relative(output, real)) : real;
    return {
      absolute: real,
      relative: spelledFrom(root, shown),
    };
  };
}

/** Not normalised, because `link/..` is the parent of the link's target. */
function absoluteFrom(root: string, path: string): string {
  if (path.trim() === "") throw new Refusal("The path is empty. Give one relative to the workspace.");
  if (path.includes("\0") || path.length > 4096) throw new Refusal("That is not a path. Give a short, plain one.");
  const expanded = path.replace(/^\$(WORKSPACE|\{WORKSPACE\})(?=\/|$)/, ".").replace(/^~(?=\/|$)/, homedir);
  return isAbsolute(expanded) ? expanded : root + sep + expanded;
}

/** Opening a pipe or a device could wait for ever. */
function whyNotAFile(real: string): string | undefined {
  const entry = entryAt(real);
  if (!entry || entry.isFile() || entry.isDirectory()) return undefined;
  return "is a pipe, socket or device. File tools work only on ordinary files.";
}
