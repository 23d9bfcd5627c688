import { existsSync, readdirSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { entryAt } from "../../system/files.ts";
import { isWithin, realOnDisk } from "../paths.ts";
import type { Environment } from "../process/run.ts";

/**
 * What programs need from the folder above their `bin/`. It is a list of what to show, not of what to hide, because
 * keys lie there too (`~/.cargo/credentials.toml`, `etc/npmrc`) and under names that nobody can foresee.
 */
const PARTS = [
  ...["bin", "sbin", "lib", "lib64", "libexec", "include", "share", "ssl", "pyvenv.cfg"],
  // Version managers: pyenv, rbenv, asdf, Volta.
  ...["shims", "versions", "version", "plugins", "pyenv.d", "rbenv.d", "installs", "tools"],
];

/** rustup refuses to run unless it finds all of its folders, or can make them. */
const RUSTUP_PARTS = ["toolchains", "settings.toml", "update-hashes", "downloads", "tmp"];

/** A folder with one of these is an unpacked Go or Java distribution, and is needed whole. */
const DISTRIBUTION_MARKS = ["pkg/tool", "lib/modules"];

/** Version managers that look for themselves in the home folder, unless a variable says where they are. */
const MANAGERS = { PYENV_ROOT: ".pyenv", RBENV_ROOT: ".rbenv", ASDF_DATA_DIR: ".asdf", VOLTA_HOME: ".volta" };

/** Always visible, and too large to be worth searching for links. */
const SYSTEM_BIN = /^\/(usr\/)?s?bin$/;

interface Toolchains {
  readable: string[];
  /** Lets them find their files although `HOME` is another folder. */
  env: Environment;
}

/** What must be readable for the programs on the PATH to work. It never includes the home folder as a whole. */
export function toolchainsOn(env: Environment, home: string, workspace?: string): Toolchains {
  const onPath = (env.PATH ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => resolve(folder));
  const homes = [home, realOnDisk(home) ?? home];
  const isTooWide = (folder: string) =>
    ["/tmp", "/run", "/var"].includes(folder) || homes.some((path) => isWithin(folder, path));
  // Commands can make links in the workspace, so those must not decide what becomes visible.
  const isOwn = (folder: string) =>
    workspace && !isTooWide(workspace) && isWithin(workspace, realOnDisk(folder) ?? folder);

  const readable = new Set<string>();
  const folders = new Set(onPath);
  for (const folder of folders) {
    if (SYSTEM_BIN.test(folder) || isTooWide(realOnDisk(folder) ?? "/") || isOwn(folder)) continue;
    for (const path of [folder, ...neededBeside(folder, isTooWide)]) readable.add(path);
    for (const link of linksIn(folder)) {
      const target = realOnDisk(link);
      if (!target || !isProgram(target)) continue;
      readable.add(link);
      const modules = /^.*?\/node_modules(?=\/)/.exec(target)?.[0];
      if (modules) readable.add(modules);
      else if (basename(dirname(target)) === "bin") folders.add(dirname(target));
    }
  }
  const managers = managersOn(onPath, env, home);
  return { readable: [...readable, ...managers.readable], env: managers.env };
}

function neededBeside(folder: string, isTooWide: (folder: string) => boolean): string[] {
  const prefix = dirname(folder);
  if (basename(folder) === ".bin" && basename(prefix) === "node_modules") return [prefix];
  if (!["bin", "sbin", "shims"].includes(basename(folder)) || isTooWide(prefix)) return [];
  // ~/.local/share holds the data of every application, keyrings included.
  if (basename(prefix) === ".local") return [join(prefix, "lib")];
  if (DISTRIBUTION_MARKS.some((mark) => existsSync(join(prefix, mark)))) return [prefix];
  return PARTS.map((part) => join(prefix, part)).filter((path) => existsSync(path));
}

function managersOn(onPath: string[], env: Environment, home: string): Toolchains {
  const found: Toolchains = { readable: [], env: {} };
  for (const [variable, usual] of Object.entries(MANAGERS)) {
    const folder = env[variable] ?? join(home, usual);
    if (onPath.some((entry) => isWithin(folder, entry))) found.env[variable] = folder;
  }
  const rustup = env.RUSTUP_HOME ?? join(home, ".rustup");
  if (existsSync(join(rustup, "toolchains"))) {
    found.env.RUSTUP_HOME = rustup;
    found.readable.push(...RUSTUP_PARTS.map((part) => join(rustup, part)));
  }
  if (onPath.includes(join(home, ".local/bin")) && existsSync(join(home, ".local/lib"))) {
    found.env.PYTHONUSERBASE = join(home, ".local");
  }
  return found;
}

function isProgram(path: string): boolean {
  const entry = entryAt(path);
  return entry?.isFile() === true && (entry.mode & 0o111) !== 0;
}

function linksIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}
