import { join } from "node:path";
import type { AgentParts } from "../agent/agent.ts";
import { Stopper } from "../agent/stopper.ts";
import type { CheckSite } from "../checks/check.ts";
import type { Journal } from "../journal/journal.ts";
import { Secrets } from "../journal/secrets.ts";
import { type ModelInfo, needsGuidance } from "../model/model.ts";
import { type AgentRole, modelOwner, ROLES } from "../model/roles.ts";
import { networkOf } from "../settings/stored.ts";
import type { RunSettings, WantedSettings } from "../settings/types.ts";
import { passedVariables, refuseUnsetVariables } from "../settings/variables.ts";
import { readingTools, workingTools } from "../tools/builtin.ts";
import { connectMcp, type McpTools } from "../tools/mcp/connect.ts";
import { findSkills, skillTool } from "../tools/skills.ts";
import { outputLimit, watched } from "../tools/tool.ts";
import { CLOSING_TOOLS } from "../workers/closing-tools.ts";
import { readAgentsFile } from "../workspace/agents-file.ts";
import { surroundingsOf } from "../workspace/surroundings/surroundings.ts";
import { openVersions } from "../workspace/versions.ts";
import { openModels } from "./models.ts";
import type { EngineOptions } from "./options.ts";
import type { Located } from "./place.ts";
import { RECALL, recallTools } from "./recall.ts";
import { refuseRepeats } from "./site.ts";

const WORKSPACE_SKILLS = [".agents/skills", ".claude/skills", "skills"];

/** The user's choice if there is one, and otherwise what the model needs. */
function isGuided(info: ModelInfo, { guided, unguided }: WantedSettings): boolean {
  return !unguided && (needsGuidance(info) || (info.takesGrammar && guided));
}

/** A script knows only the roles that it was written for, so it audits only if it was given for that. */
function isScripted({ ownModels = {}, settings: { models = {} } }: EngineOptions): boolean {
  const owner = modelOwner("auditor", (role) => (ownModels[role] ?? models[role]) !== undefined);
  return owner !== "auditor" && ownModels[owner ?? "main"]?.info.scripted === true;
}

export interface Resources {
  /** The settings, with the models that were really opened. */
  settings: RunSettings;
  secrets: Secrets;
  /** What an agent for this journal is made from. It has no inbox yet. */
  partsFor(journal: Journal): AgentParts;
}

/** Opens the models and tool servers for the length of `action`, in which the caller's signal interrupts the run. */
export async function withResources<T>(
  { root, folder }: Located,
  site: CheckSite,
  wanted: WantedSettings,
  options: EngineOptions & { roles?: AgentRole[] },
  action: (resources: Resources) => Promise<T>,
): Promise<T> {
  refuseUnsetVariables(wanted, options);
  const audit = wanted.audit ?? !isScripted(options);
  const { roles = ROLES.filter((role) => audit || role !== "auditor") } = options;
  const { mcpServers = {}, skillFolders = [], env, signal, askPerson, onActivity } = options;
  const models = await openModels(wanted, options, roles);
  const stopper = new Stopper();
  const unfollow = stopper.follow(signal);
  const versions = openVersions(folder.versions);
  let servers: McpTools | undefined;
  try {
    for (const model of new Set(roles.map(models.of))) {
      if (!("respond" in model))
        await (await import("../acp/admit.ts")).admit(model, site.workspace, options.trustsFiles);
    }
    servers = await connectMcp(mcpServers, { cwd: root, env, signal });
    const guidedRoles = roles.filter((role) => isGuided(models.of(role).info, wanted));
    const settings = { ...wanted, ...models.names, guidedRoles, audit };
    const found = await findSkills([...WORKSPACE_SKILLS.map((path) => join(root, path)), ...skillFolders]);
    const skills = found.length > 0 ? [skillTool(found)] : [];
    const builtin = workingTools({ shell: site.shell.available, net: networkOf(settings) !== "none" });
    const working = [...builtin, ...skills, ...[...servers.tools, ...(options.tools ?? [])].map(watched)];
    refuseRepeats([...CLOSING_TOOLS, RECALL, ...working.map(({ name }) => name)], "tool");
    const room = Math.min(...roles.map((role) => outputLimit(models.of(role).info.contextTokens)));
    const agentsFile = await readAgentsFile(site.workspace, room);
    const guide = guidedRoles.length > 0 ? await import("../guidance/guide.ts") : undefined;
    const partsFor = (journal: Journal): AgentParts => {
      const recall = recallTools(folder, journal.state);
      return {
        journal,
        site,
        versions,
        outputFolder: folder.output,
        model: models.of,
        tools: { reading: [...readingTools, ...skills, ...recall], working: [...working, ...recall] },
        agentsFile,
        surroundings: surroundingsOf(site.workspace, env),
        guidance: guide && { roles: guidedRoles, guideIn: guide.guideIn },
        stopper,
        readInbox: () => {},
        askPerson,
        onActivity,
      };
    };
    return await action({ settings, secrets: new Secrets(env, passedVariables(wanted, options)), partsFor });
  } finally {
    unfollow();
    versions.close();
    await Promise.all([models.close(), servers?.close()]);
  }
}
