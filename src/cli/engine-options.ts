import { homedir } from "node:os";
import { join } from "node:path";
import { placeFlags } from "../records/next-steps.ts";
import { type EngineOptions, steer } from "../runs/index.ts";
import { configFolder } from "../system/config-folder.ts";
import type { McpServers } from "../tools/mcp/settings.ts";
import { type Display, plainDisplay } from "./display/display.ts";
import type { OnTyped } from "./display/live.ts";
import { askTrustOf, type Person, personAt } from "./display/questions.ts";
import { printJson, say } from "./print.ts";
import { trustsFiles } from "./settings/agent-files.ts";
import type { Loaded } from "./settings/load.ts";
import { userServers, workspaceServers } from "./settings/servers.ts";
import { describeNamed, isTrusted, setTrust } from "./settings/trusted.ts";
import { interruption } from "./signals.ts";
import { whereaboutsOf } from "./whereabouts.ts";

async function openDisplay(json: boolean, onTyped?: OnTyped): Promise<Display> {
  if (json || !process.stderr.isTTY || process.env.TERM === "dumb") return plainDisplay();
  return (await import("./display/live.ts")).liveDisplay(
    process.stdin.isTTY && process.stdout.isTTY ? onTyped : undefined,
  );
}

/** A workspace's servers start only once the user has trusted them. */
async function serversFor(loaded: Loaded, person: Person | undefined, signal: AbortSignal): Promise<McpServers> {
  const { workspace } = loaded.place;
  const [own, found] = [userServers(loaded), await workspaceServers(loaded)];
  if (Object.keys(found).length === 0) return own;
  if (isTrusted(workspace, "servers", found, process.env)) return { ...own, ...found };
  const question = [
    "This workspace names MCP servers, which run outside the sandbox:",
    ...describeNamed(found),
    "Trust them?",
  ];
  if (await person?.confirm(question.join("\n"), signal)) {
    setTrust(workspace, "servers", found, process.env);
    return { ...own, ...found };
  }
  const names = Object.keys(found).join(", ");
  say(
    `The workspace's MCP servers (${names}) are not trusted, and stay off. To allow them: milepost trust${placeFlags(whereaboutsOf({ workspace }))}`,
  );
  return own;
}

/** Connects the engine to this process (its signals, its terminal, its environment) for the length of `action`. */
export async function withEngineOptions<T>(
  loaded: Loaded,
  json: boolean,
  action: (options: EngineOptions) => Promise<T>,
  { isSteerable = false } = {},
): Promise<T> {
  for (const notice of loaded.notices) say(notice);
  const signal = interruption();
  const onTyped: OnTyped = (text, mayAnswer) => steer(loaded.place, text, mayAnswer ? undefined : null);
  const display = await openDisplay(json, isSteerable ? onTyped : undefined);
  const person = personAt(display);
  try {
    return await action({
      ...loaded.place,
      settings: loaded.settings,
      env: process.env,
      variables: loaded.variables,
      signal,
      mcpServers: await serversFor(loaded, person, signal),
      agents: loaded.agents,
      skillFolders: [join(configFolder(process.env), "skills"), join(process.env.HOME || homedir(), ".agents/skills")],
      askPerson: person?.ask,
      askTrust: askTrustOf(person, signal),
      trustsFiles: (files) =>
        trustsFiles(
          loaded.place.workspace,
          files,
          process.env,
          person && ((question) => person.confirm(question, signal)),
        ),
      // Shown as JSON, so that nothing in the command can hide the rest of it.
      approve:
        person &&
        ((command, stop = signal) => person.confirm(`There is no sandbox. Run ${JSON.stringify(command)}?`, stop)),
      onProgress: display.onProgress,
      onOpen: display.onOpen,
      onActivity: display.onActivity,
      onEntry(entry) {
        if (json) printJson(entry);
        display.onEntry(entry);
      },
    });
  } finally {
    display.close();
  }
}
