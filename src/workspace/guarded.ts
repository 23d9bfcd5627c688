import { basename, join } from "node:path";
import { configFolder } from "../system/config-folder.ts";
import { entryAt } from "../system/files.ts";
import { realPath } from "./paths.ts";

/** Where tools find the state folder's `output/`, wherever that folder really is. */
export const OUTPUT_FOLDER = ".milepost/output";

export const SETTINGS_FILE = "milepost.yaml";

const CREDENTIALS = [
  ".aws",
  ".azure",
  ".cargo/credentials",
  ".cargo/credentials.toml",
  ".claude.json",
  ".claude/.credentials.json",
  ".codex/auth.json",
  ".config/gcloud",
  ".config/gh",
  ".config/milepost",
  ".docker",
  ".gemini/oauth_creds.json",
  ".git-credentials",
  ".gnupg",
  ".kube",
  ".local/share/opencode/auth.json",
  ".netrc",
  ".npmrc",
  ".pi/agent/auth.json",
  ".pypirc",
  ".ssh",
];

/** Well-known stores of keys. They stay out of sight even when the workspace is the home folder itself. */
export function credentialsIn(home: string): string[] {
  return [...CREDENTIALS.map((name) => join(home, name)), realPath(configFolder(process.env))];
}

/** A path that no tool or command may write. */
export interface Guard {
  path: string;
  /** What holds the name while nothing else does: a file with this text, or an empty folder. */
  placeholder?: string | { folder: true };
}

/** Marks a placeholder as Milepost's own, by a time in 1990. A write takes the mark away, and a copy does not have it. */
export function placeholderSeconds(inode: number): number {
  return 631_152_000 + 2 * (inode % 1_000_000);
}

/** Whether this only holds a guarded name while commands run. */
export function isPlaceholder(entry: { ino: number; mtimeMs: number } | undefined): boolean {
  return entry !== undefined && entry.mtimeMs === placeholderSeconds(entry.ino) * 1000;
}

/** Whether this is the placeholder for the settings file, which no listing should show. */
export function isHeldName(absolute: string): boolean {
  return basename(absolute) === SETTINGS_FILE && isPlaceholder(entryAt(absolute));
}
