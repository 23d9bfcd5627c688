import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isFile } from "../system/files.ts";
import type { Environment } from "../workspace/process/run.ts";

const STRICT = /^\s*(sandbox_mode\s*=\s*["']read-only["']|approval_policy\s*=\s*["']untrusted["'])/m;

/** Codex's adapter starts in a mode that writes unasked, whatever these two settings say. */
export function isCodexKeptStrict({ CODEX_HOME, HOME }: Environment): boolean {
  const path = join(CODEX_HOME || join(HOME || homedir(), ".codex"), "config.toml");
  if (!isFile(path)) return false;
  const [beforeTables = ""] = readFileSync(path, "utf8").split(/^\s*\[/m);
  return STRICT.test(beforeTables);
}
