import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../errors.ts";
import { configFolder } from "../../system/config-folder.ts";
import { replaceFile } from "../../system/files.ts";
import { hashJson } from "../../system/hash.ts";
import { type McpServers, mcpServersSchema } from "../../tools/mcp/settings.ts";
import { realPath } from "../../workspace/paths.ts";
import { readData } from "../user-files.ts";
import type { Loaded } from "./load.ts";
import type { Env } from "./sources.ts";

/** For each workspace, the hash of the servers that the user trusted there. A change to them needs trust again. */
const trustSchema = z.object({ version: z.literal(1), workspaces: z.record(z.string(), z.string()) });

function parseServers(data: unknown, path: string): McpServers {
  const parsed = mcpServersSchema.safeParse(data ?? {});
  if (parsed.success) return parsed.data;
  throw new UsageError(`The mcpServers in ${path} cannot be used:\n${z.prettifyError(parsed.error)}`);
}

export function userServers({ files }: Loaded): McpServers {
  return parseServers(files.user.mcpServers, files.user.path);
}

/** From the workspace's `.mcp.json` and `milepost.yaml`. */
export async function workspaceServers({ files, place }: Loaded): Promise<McpServers> {
  const path = join(place.workspace, ".mcp.json");
  const shared = existsSync(path) ? await readData(path, "MCP settings file") : undefined;
  const listed = z.object({ mcpServers: z.unknown() }).safeParse(shared).data?.mcpServers;
  return { ...parseServers(listed, path), ...parseServers(files.workspace.mcpServers, files.workspace.path) };
}

function readTrust(env: Env): { path: string; workspaces: Record<string, string> } {
  const path = join(configFolder(env), "trusted.json");
  if (!existsSync(path)) return { path, workspaces: {} };
  try {
    return { path, workspaces: trustSchema.parse(JSON.parse(readFileSync(path, "utf8"))).workspaces };
  } catch {
    throw new UsageError(`${path} cannot be read. Delete it, and run "milepost trust" again where you need it.`);
  }
}

export function isTrusted(workspace: string, servers: McpServers, env: Env): boolean {
  return readTrust(env).workspaces[realPath(workspace)] === hashJson(servers);
}

/** With no servers, takes the trust back. */
export function setTrust(workspace: string, servers: McpServers | undefined, env: Env): void {
  const { path, workspaces } = readTrust(env);
  const changed = { ...workspaces, [realPath(workspace)]: servers && hashJson(servers) };
  replaceFile(path, `${JSON.stringify({ version: 1, workspaces: changed }, null, 2)}\n`);
}

/** All that trusting them would start, for the user to read. */
export function describeServers(servers: McpServers): string[] {
  return Object.entries(servers).map(([name, server]) => `  ${name}: ${JSON.stringify(server)}`);
}
