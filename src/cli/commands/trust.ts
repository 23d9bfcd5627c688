import type { Command } from "commander";
import { locate, trustRun } from "../../runs/index.ts";
import { withPlace } from "../flags.ts";
import { print } from "../print.ts";
import { type Flags, type Loaded, loadSettings } from "../settings/load.ts";
import { describeServers, setTrust, workspaceServers } from "../settings/servers.ts";

async function revoke({ place }: Loaded): Promise<void> {
  setTrust(place.workspace, undefined, process.env);
  print("The workspace's MCP servers are no longer trusted.");
  if ((await trustRun(locate(place), false)).length > 0) print("Nor is the latest run's journal.");
}

async function trust(loaded: Loaded): Promise<void> {
  const claims = await trustRun(locate(loaded.place), true);
  if (claims.length > 0) print(["The latest run's journal is now trusted. It has:", ...claims].join("\n  "));
  const servers = await workspaceServers(loaded);
  if (Object.keys(servers).length === 0) return print("The workspace names no MCP servers.");
  setTrust(loaded.place.workspace, servers, process.env);
  print(["Trusted until they change. They run outside the sandbox:", ...describeServers(servers)].join("\n"));
}

export function addTrustCommand(program: Command): void {
  withPlace(program.command("trust").description("trust a workspace's MCP servers, and a journal from elsewhere"))
    .option("--revoke", "take the trust back")
    .action(async (flags: Flags) => (flags.revoke ? revoke : trust)(await loadSettings(flags, process.env)));
}
