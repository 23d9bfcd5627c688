import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf } from "../../errors.ts";
import type { OpenProgress } from "../../model/model.ts";
import { isInstalled } from "../../model/optional-packages.ts";
import { isLocal, splitSpec } from "../../model/providers/list.ts";
import { type AgentRole, modelOwner, ROLES } from "../../model/roles.ts";
import { type EngineOptions, locate, openModels, refuseMissingFolders } from "../../runs/index.ts";
import { effortOf, newSettings } from "../../settings/stored.ts";
import type { WantedSettings } from "../../settings/types.ts";
import { type Flags, type Loaded, loadSettings } from "../settings/load.ts";
import { userServers, workspaceServers } from "../settings/servers.ts";
import type { Env } from "../settings/sources.ts";
import { isTrusted } from "../settings/trusted.ts";
import { examineLlama, examineLocalModel, examineMemory } from "./embedded.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";
import { examineDisk, examineWorkspace } from "./folders.ts";
import { examineHostedModel } from "./hosted.ts";
import { examineGit, examineKeys, examineNode, examineSandbox } from "./machine.ts";

/** What would stop a run is thrown with its cause and cure, so here it becomes a finding. */
async function attempt(name: string, examination: () => Finding | Promise<Finding>): Promise<Finding> {
  try {
    return await examination();
  } catch (error) {
    return problem(name, messageOf(error));
  }
}

async function examineSettings(loaded: Loaded, wanted: WantedSettings, env: Env): Promise<Finding> {
  refuseMissingFolders(wanted);
  const [own, found] = [userServers(loaded), await workspaceServers(loaded)];
  const notices = [...loaded.notices];
  if (Object.keys(found).length > 0 && !isTrusted(loaded.place.workspace, "servers", found, env)) {
    notices.push('The workspace\'s MCP servers are not trusted, and stay off. Allow them with "milepost trust".');
  }
  if (notices.length > 0) return warning("settings", notices.join(" "));
  const files = [loaded.files.user.path, loaded.files.workspace.path].filter((path) => existsSync(path));
  const servers = Object.keys({ ...own, ...found }).join(", ");
  const read = files.length > 0 ? `Read ${files.join(" and ")}.` : "There is no settings file.";
  return ok("settings", servers ? `${read} MCP servers, not started here: ${servers}.` : read);
}

async function examineModel(
  name: string | undefined,
  role: AgentRole,
  wanted: WantedSettings,
  options: Pick<EngineOptions, "workspace" | "agents" | "env">,
): Promise<Finding> {
  const { env } = options;
  // A local model with an address is refused as it is opened, before anything is loaded.
  const misaddressed = name === wanted.model && wanted.baseUrl !== undefined;
  if (isLocal(name) && !misaddressed) return examineLocalModel(splitSpec(name ?? "")[1] || undefined, env);
  const guided = wanted.guided && Object.keys(wanted.models).length === 0;
  const notices: string[] = [];
  const onProgress = (progress: OpenProgress) => progress.type === "notice" && notices.push(progress.text);
  const models = await openModels({ ...wanted, guided }, { ...options, settings: {}, onProgress }, [role]);
  const model = models.of(role);
  if (!("respond" in model)) return (await import("./agent.ts")).examineAgent(model, options, notices);
  const asking = { effort: effortOf(wanted, role), maxOutputTokens: wanted.maxOutput, outputIsCapped: true };
  return examineHostedModel(model, asking, notices).finally(models.close);
}

/** Each model that some role would use, once. */
async function* examineModels({ place, agents }: Loaded, wanted: WantedSettings, env: Env): AsyncGenerator<Finding> {
  const { model, models } = wanted;
  const nameFor = (role: AgentRole) => models[modelOwner(role, (each) => each in models) ?? role] ?? model;
  const users = new Map(ROLES.map((role) => [nameFor(role), role]));
  for (const [name, role] of users)
    yield await attempt("model", () => examineModel(name, role, wanted, { ...place, agents, env }));
  // Without the package, the model's own finding has said what to add.
  if (![...users.keys()].some(isLocal) || !isInstalled("node-llama-cpp")) return;
  yield await attempt("memory", () => examineMemory(env));
  yield await examineLlama();
}

/** Looks at all that a run with these flags would need, and leaves the workspace as it is. */
export async function* examine(flags: Flags, env: Env): AsyncGenerator<Finding> {
  yield examineNode();
  const loaded = await loadSettings(flags, env).catch(messageOf);
  const { place, settings }: Pick<Loaded, "place" | "settings"> =
    typeof loaded === "string" ? { place: { workspace: resolve(flags.workspace ?? ".") }, settings: {} } : loaded;
  const wanted = newSettings(settings, null);
  if (typeof loaded === "string") {
    yield problem("settings", loaded);
    yield warning("model", "Not looked at, since the settings say which it is. Mend them first.");
  } else {
    yield await attempt("settings", () => examineSettings(loaded, wanted, env));
    yield* examineModels(loaded, wanted, env);
  }
  yield examineKeys(env);
  yield examineSandbox(wanted.sandbox, env, place.workspace);
  yield await examineGit(place.workspace);
  const workspace = await attempt("workspace", () => examineWorkspace(locate(place), settings.records));
  yield workspace;
  if (workspace.status !== "problem") yield await attempt("disk", () => examineDisk(locate(place)));
}
