import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../errors.ts";
import { type McpServers, mcpServersSchema } from "../../tools/mcp/settings.ts";
import { readData } from "../user-files.ts";
import type { Loaded } from "./load.ts";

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
