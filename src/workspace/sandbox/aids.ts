/** Small files that Milepost puts in every sandbox, read-only. */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { draftIn, entryAt, replaceFile } from "../../system/files.ts";
import { realPath } from "../paths.ts";
import type { Environment } from "../process/run.ts";
import { GIT_SHIM } from "./git-shim.ts";

export const AIDS_INSIDE = "/run/milepost/aids";

/** What a command finds in the placeholder for the settings file. */
export const SETTINGS_NOTE = "settings-note";

export const aidsIn = (homeDir: string): string => join(realPath(homeDir), "aids");

/** Their folder, and its path in the sandbox. */
export type Aids = { folder: string; shownAs: string };

const FILES: Record<string, string> = {
  "bin/git": GIT_SHIM,
  [SETTINGS_NOTE]: "# Not one of the user's files: Milepost holds this name while a command runs.\n",
};

/** Checks each file, since the folder may have been deleted, or have come with a download. */
export function writeAids(folder: string, more: Record<string, string> = {}): void {
  if (entryAt(join(folder, "bin"))?.isDirectory() === false) rmSync(join(folder, "bin"));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries({ ...FILES, ...more })) {
    const path = join(folder, name);
    if (!entryAt(path)?.isFile() || readFileSync(path, "utf8") !== text) replaceFile(path, text, 0o700);
  }
}

/** Runs a command with git's shim told of the `readOnly` files. The list goes in a file: it can outgrow a variable. */
export async function withGitShim<T>(
  { folder, shownAs }: Aids,
  readOnly: string[],
  env: Environment,
  run: (env: Environment) => Promise<T>,
): Promise<T> {
  if (readOnly.length === 0) return run(env);
  const list = draftIn(folder);
  writeFileSync(list, readOnly.map((path) => `${path}\n`).join(""));
  try {
    const PATH = `${shownAs}/bin:${env.PATH ?? "/usr/bin:/bin"}`;
    return await run({ ...env, PATH, MILEPOST_READ_ONLY: shownAs + list.slice(folder.length) });
  } finally {
    rmSync(list, { force: true });
  }
}
