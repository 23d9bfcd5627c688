import { readdirSync } from "node:fs";
import { join } from "node:path";
import { entryAt } from "../system/files.ts";

/** Where tools find the state folder's `output/`, wherever that folder really is. */
export const OUTPUT_FOLDER = ".milepost/output";

export const SETTINGS_FILE = "milepost.yaml";

const CREDENTIALS = [
  ".aws",
  ".azure",
  ".cargo/credentials",
  ".cargo/credentials.toml",
  ".config/gcloud",
  ".config/gh",
  ".config/milepost",
  ".docker",
  ".git-credentials",
  ".gnupg",
  ".kube",
  ".netrc",
  ".npmrc",
  ".pypirc",
  ".ssh",
];

/** Well-known stores of keys. They stay out of sight even when the workspace is the home folder itself. */
export function credentialsIn(home: string): string[] {
  return CREDENTIALS.map((name) => join(home, name));
}

/** The parts of a git folder that name programs, which git would later run outside the sandbox. */
export function gitControls(gitDir: string): string[] {
  const entry = entryAt(gitDir);
  if (!entry) return [];
  if (!entry.isDirectory()) return [gitDir];
  const own = ["hooks", "config", "config.worktree", "commondir"].map((name) => join(gitDir, name));
  return [...own, ...["modules", "worktrees"].flatMap((name) => gitDirsBelow(join(gitDir, name)).flatMap(gitControls))];
}

function gitDirsBelow(folder: string): string[] {
  if (!entryAt(folder)?.isDirectory()) return [];
  if (entryAt(join(folder, "HEAD"))) return [folder];
  return readdirSync(folder).flatMap((name) => gitDirsBelow(join(folder, name)));
}

/** The modification time that marks a placeholder as Milepost's own. Any write takes the mark away. */
export const PLACEHOLDER_MS = 123_456_000;

/** Whether this only holds a guarded name while commands run. */
export function isPlaceholder({ mtimeMs, size }: { mtimeMs: number; size: number }): boolean {
  return mtimeMs === PLACEHOLDER_MS && size <= 4096;
}
