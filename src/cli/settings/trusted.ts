/** What the user has trusted a workspace's own settings to start. A change to that needs trust again. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { ObeyedFiles } from "../../acp/obeyed.ts";
import { UsageError } from "../../errors.ts";
import { configFolder } from "../../system/config-folder.ts";
import { replaceFile } from "../../system/files.ts";
import { hashJson } from "../../system/hash.ts";
import { realPath } from "../../workspace/paths.ts";
import type { Env } from "./sources.ts";

const hashes = z.record(z.string(), z.string());

/** By workspace. `workspaces` has the hashes of MCP servers, and `files` those of the settings that agents obey. */
const trustSchema = z.object({
  version: z.literal(1),
  workspaces: hashes,
  agents: hashes.optional(),
  files: z.record(z.string(), hashes).optional(),
});

const FIELDS = { servers: "workspaces", agents: "agents" } as const;

type Kind = keyof typeof FIELDS;

const pathIn = (env: Env) => join(configFolder(env), "trusted.json");

function readTrust(env: Env): z.infer<typeof trustSchema> {
  const path = pathIn(env);
  if (!existsSync(path)) return { version: 1, workspaces: {} };
  try {
    return trustSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    throw new UsageError(`${path} cannot be read. Delete it, and run "milepost trust" again where you need it.`);
  }
}

function writeTrust(trust: object, env: Env): void {
  replaceFile(pathIn(env), `${JSON.stringify(trust, null, 2)}\n`);
}

export function isTrusted(workspace: string, kind: Kind, named: object, env: Env): boolean {
  return readTrust(env)[FIELDS[kind]]?.[realPath(workspace)] === hashJson(named);
}

/** With nothing named, takes the trust back. */
export function setTrust(workspace: string, kind: Kind, named: object | undefined, env: Env): void {
  const trust = readTrust(env);
  const changed = { ...trust[FIELDS[kind]], [realPath(workspace)]: named && hashJson(named) };
  writeTrust({ ...trust, [FIELDS[kind]]: changed }, env);
}

export function trustedFiles(workspace: string, env: Env): ObeyedFiles {
  return readTrust(env).files?.[realPath(workspace)] ?? {};
}

export function setTrustedFiles(workspace: string, files: ObeyedFiles, env: Env): void {
  const trust = readTrust(env);
  const kept = Object.keys(files).length > 0 ? files : undefined;
  writeTrust({ ...trust, files: { ...trust.files, [realPath(workspace)]: kept } }, env);
}

/** All that trusting them would start, for the user to read. */
export function describeNamed(named: object): string[] {
  return Object.entries(named).map(([name, each]) => `  ${name}: ${JSON.stringify(each)}`);
}
