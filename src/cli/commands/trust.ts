import type { Command } from "commander";
import { locate, trustRun } from "../../runs/index.ts";
import { withPlace } from "../flags.ts";
import { print } from "../print.ts";
import { describeFiles, filesOfAllAgents } from "../settings/agent-files.ts";
import { type Flags, type Loaded, loadSettings } from "../settings/load.ts";
import { workspaceServers } from "../settings/servers.ts";
import { describeNamed, setTrust, setTrustedFiles } from "../settings/trusted.ts";

async function revoke({ place }: Loaded): Promise<void> {
  for (const kind of ["servers", "agents"] as const) setTrust(place.workspace, kind, undefined, process.env);
  setTrustedFiles(place.workspace, {}, process.env);
  print("The workspace's MCP servers and agents are no longer trusted.");
  if ((await trustRun(locate(place), false)).length > 0) print("Nor is the latest run's journal.");
}

async function trust(loaded: Loaded): Promise<void> {
  const claims = await trustRun(locate(loaded.place), true);
  if (claims.length > 0) print(["The latest run's journal is now trusted. It has:", ...claims].join("\n  "));
  const servers = await workspaceServers(loaded);
  const named = { servers, agents: loaded.workspaceAgents };
  const files = filesOfAllAgents(loaded.place.workspace);
  const lines = [...Object.values(named).flatMap(describeNamed), ...describeFiles(Object.keys(files))];
  if (lines.length === 0) return print("The workspace names no MCP servers and no agents.");
  for (const kind of ["servers", "agents"] as const) setTrust(loaded.place.workspace, kind, named[kind], process.env);
  setTrustedFiles(loaded.place.workspace, files, process.env);
  print(["Trusted until they change. They run outside the sandbox:", ...lines].join("\n"));
}

export function addTrustCommand(program: Command): void {
  withPlace(
    program.command("trust").description("trust a workspace's MCP servers and agents, and a journal from elsewhere"),
  )
    .option("--revoke", "take the trust back")
    .action(async (flags: Flags) => (flags.revoke ? revoke : trust)(await loadSettings(flags, process.env)));
}
