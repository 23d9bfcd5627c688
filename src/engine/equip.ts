import { existsSync } from "node:fs";
import { join } from "node:path";
import { BUILTIN_CHECKS } from "../checks/kinds.ts";
import { UsageError } from "../errors.ts";
import type { AgentRole, RunSettings } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import { readingTools, workingTools } from "../tools/builtin.ts";
import { findSkills, skillTool } from "../tools/skills.ts";
import type { Tool } from "../tools/tool.ts";
import { readAgentsFile } from "../workspace/agents-file.ts";
import { openShell } from "../workspace/shell.ts";
import { openVersions } from "../workspace/versions.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { openModels, ROLES, type Wanted } from "./models.ts";
import type { EngineOptions } from "./options.ts";
import type { Located } from "./place.ts";
import { RECALL, recallTools } from "./recall.ts";
import { RECORD_NAMES, recordFolder } from "./record-folder.ts";
import { isGuided } from "./roles/guidance.ts";
import type { Run } from "./run.ts";

import { Stopper } from "./stopper.ts";
import { outputLimit } from "./tool-context.ts";
import type { Ground } from "./vetting.ts";

const WORKSPACE_SKILLS = [".agents/skills", ".claude/skills", "skills"];
const CONTROL_TOOLS = ["finish", "ask_user", "give_up"];

function refuseRepeats(names: string[], what: string): void {
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new UsageError(`There are two ${what}s named "${repeated}". Give yours another name.`);
}

/** The workspace, its shell and the check kinds: enough to vet a plan, and cheap. */
export function openGround(
  place: Located,
  settings: Wanted,
  options: Pick<EngineOptions, "env" | "approve" | "checkKinds" | "skillFolders">,
): Ground {
  const { root, folder } = place;
  const { allowWrite, allowNet, sandbox } = settings;
  // A skill may come with scripts to run.
  const allowRead = [...settings.allowRead, ...(options.skillFolders ?? []).filter((path) => existsSync(path))];
  const records = recordFolder(place, settings.records);
  const reserved = [...RECORD_NAMES.map((name) => join(records, name)), folder.root];
  const workspace = openWorkspace({ root, reserved, stateDir: folder.root, allowRead, allowWrite });
  const shell = openShell({
    workspace,
    homeDir: folder.home,
    env: options.env,
    allowNet,
    sandbox,
    approve: options.approve,
  });
  const checkKinds = [...BUILTIN_CHECKS, ...(options.checkKinds ?? [])];
  refuseRepeats(
    checkKinds.map(({ kind }) => kind),
    "check kind",
  );
  return { workspace, shell, checkKinds };
}

export function refuseMissingFolders({ allowRead, allowWrite }: Wanted): void {
  const missing = [...allowRead, ...allowWrite].find((path) => !existsSync(path));
  if (missing) throw new UsageError(`${missing} does not exist. Create it, or mend --allow-read or --allow-write.`);
}

async function connectServers({ mcpServers = {}, env, signal }: EngineOptions, cwd: string) {
  if (Object.keys(mcpServers).length === 0) return { tools: [], close: async () => {} };
  const { connectMcp } = await import("../tools/mcp/connect.ts");
  return connectMcp(mcpServers, { cwd, env, signal });
}

async function skillTools(root: string, { skillFolders = [] }: EngineOptions): Promise<Tool[]> {
  const skills = await findSkills([...WORKSPACE_SKILLS.map((path) => join(root, path)), ...skillFolders]);
  return skills.length > 0 ? [skillTool(skills)] : [];
}

async function loadGuide(): Promise<Run["guide"]> {
  return (await import("../guidance/guide.ts")).guideIn;
}

interface Equipped {
  /** The settings, with the models that were really opened. */
  settings: RunSettings;
  runWith(journal: Journal): Run;
}

/** Opens the models and tool servers for the length of `action`. */
export async function whileEquipped<T>(
  { root, folder }: Located,
  ground: Ground,
  wanted: Wanted,
  options: EngineOptions & { roles?: AgentRole[] },
  action: (equipped: Equipped) => Promise<T>,
): Promise<T> {
  const { roles = ROLES, askPerson, onActivity } = options;
  const models = await openModels(wanted, options, roles);
  let servers: Awaited<ReturnType<typeof connectServers>> | undefined;
  try {
    servers = await connectServers(options, root);
    const guidedRoles = roles.filter((role) => isGuided(models.of(role).info, wanted));
    const settings = { ...wanted, ...models.names, guidedRoles };
    const skills = await skillTools(root, options);
    const builtin = workingTools({ shell: ground.shell.available, net: settings.allowNet });
    const working = [...builtin, ...skills, ...servers.tools, ...(options.tools ?? [])];
    refuseRepeats([...CONTROL_TOOLS, RECALL, ...working.map(({ name }) => name)], "tool");
    const parts = {
      ...ground,
      folder,
      versions: openVersions(folder.versions),
      model: models.of,
      agentsFile: await readAgentsFile(
        ground.workspace,
        Math.min(...roles.map((role) => outputLimit(models.of(role).info.contextTokens))),
      ),
      guide: guidedRoles.length > 0 ? await loadGuide() : undefined,
      askPerson,
      onActivity,
    };
    const runWith = (journal: Journal): Run => {
      const { state } = journal;
      const recall = recallTools(folder, state);
      const tools = { reading: [...readingTools, ...skills, ...recall], working: [...working, ...recall] };
      return { ...parts, journal, state, tools, stopper: new Stopper(), openedAtMs: Date.now(), readInbox: () => {} };
    };
    return await action({ settings, runWith });
  } finally {
    await Promise.all([models.close(), servers?.close()]);
  }
}
