/**
 * Installed packages, made usable in another copy of a project without a new install. Each package is a link, and
 * whatever leads to the project's own code (an npm workspace, an editable install, a script's first line) is made to
 * lead to the copy.
 */
import fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { entryAt } from "../system/files.ts";
import { isWithin } from "../workspace/paths.ts";

const MAX_REWRITTEN_BYTES = 256 * 1024;

/** The folders that hold packages or programs, by their path in `node_modules` or in a virtual environment. */
const HOLDERS = {
  node: /^(@[^/]+|\.bin|\.pnpm)$/,
  python: /^(bin|lib(64)?(\/[^/]+(\/site-packages)?)?)$/,
};
/** Tools write to these, so each copy has its own. */
const CACHES = /^(\.cache|\.tmp|\.vite.*|__pycache__)$/;

/** The tops of two copies. The second keeps what it has, unless packages are moved there: the first then gets the links. */
export interface Lending {
  from: string;
  to: string;
  moves?: boolean;
}

export function packagesKind(folder: string): keyof typeof HOLDERS | undefined {
  if (basename(folder) === "node_modules") return "node";
  return entryAt(join(folder, "pyvenv.cfg")) ? "python" : undefined;
}

/** The text with each path in one copy turned into the same path in the other. */
export function rehomed(text: string, { from, to }: Lending): string {
  return text.replace(new RegExp(`(?<![\\w.-])${from.replace(/[^\w/]/g, "\\$&")}(?![\\w.-])`, "g"), () => to);
}

export function copyLink(source: string, target: string, { from, to }: Lending): void {
  const written = fs.readlinkSync(source);
  const meant = resolve(dirname(source), written);
  if (meant === target) return;
  fs.rmSync(target, { recursive: true, force: true });
  fs.symlinkSync(
    !isWithin(from, meant) ? meant : isAbsolute(written) ? join(to, relative(from, meant)) : written,
    target,
  );
}

function copyFile(source: string, target: string, mode: number, { from, to }: Lending): void {
  const bytes = fs.readFileSync(source);
  const raw = (text: string) => Buffer.from(text).toString("latin1");
  const text = bytes.includes(0) ? undefined : rehomed(bytes.toString("latin1"), { from: raw(from), to: raw(to) });
  fs.rmSync(target, { recursive: true, force: true });
  fs.writeFileSync(target, text === undefined ? bytes : Buffer.from(text, "latin1"), { mode });
}

function link(source: string, target: string, { moves }: Lending): void {
  fs.rmSync(target, { recursive: true, force: true });
  if (!moves) return void fs.symlinkSync(source, target);
  fs.renameSync(source, target);
  fs.symlinkSync(target, source);
}

export function makeFolder(path: string): void {
  if (entryAt(path)?.isDirectory() === false) fs.rmSync(path);
  fs.mkdirSync(path, { recursive: true });
}

/** `folder` is relative to the tops. */
export function lendPackages(folder: string, kind: keyof typeof HOLDERS, lending: Lending, below = ""): void {
  makeFolder(join(lending.to, folder, below));
  for (const name of fs.readdirSync(join(lending.from, folder, below))) {
    const path = join(below, name);
    const [source, target] = [join(lending.from, folder, path), join(lending.to, folder, path)];
    const entry = entryAt(source);
    if (!entry || CACHES.test(name)) continue;
    if (entry.isDirectory() && HOLDERS[kind].test(path)) lendPackages(folder, kind, lending, path);
    else if (entryAt(target) && !lending.moves) continue;
    else if (entry.isSymbolicLink()) copyLink(source, target, lending);
    else if (entry.isFile() && entry.size <= MAX_REWRITTEN_BYTES) copyFile(source, target, entry.mode, lending);
    else link(source, target, lending);
  }
}
