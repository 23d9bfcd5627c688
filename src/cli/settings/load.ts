import { join, resolve } from "node:path";
import { isAgent } from "../../model/providers/list.ts";
import { ROLES } from "../../model/roles.ts";
import type { Place } from "../../runs/index.ts";
import { dashed, defaultOf, SETTING_LIST, type Setting } from "../../settings/list.ts";
import { overlay, sameProvider } from "../../settings/stored.ts";
import type { Settings, Values } from "../../settings/types.ts";
import { configFolder } from "../../system/config-folder.ts";
import { SETTINGS_FILE } from "../../workspace/guarded.ts";
import { isWithin, realPath } from "../../workspace/paths.ts";
import { type Env, fromEnvironment, fromFile, fromFlags } from "./sources.ts";
import { isTrusted } from "./trusted.ts";

export type Flags = { workspace?: string } & Record<string, unknown>;

export type Loaded = Awaited<ReturnType<typeof loadSettings>>;

function asSettings({ stateDir: _, ...values }: Values): Settings {
  const models: Settings["models"] = {};
  for (const role of ROLES) {
    if (values[`${role}Model`] !== undefined) models[role] = values[`${role}Model`];
    delete values[`${role}Model`];
  }
  return { ...values, models };
}

/** Of the guarded settings, a workspace's file may restate a default and move the records within the workspace. */
function isHarmless(setting: Setting, values: Values, root: string): boolean {
  const { name, guarded } = setting;
  if (values[name] === undefined || !guarded || values[name] === defaultOf(setting)) return true;
  return name === "records" && isWithin(realPath(root), realPath(values.records ?? ""));
}

/** An agent runs with the user's rights and obeys the workspace's own files, so to choose one needs trust too. */
function agentsIn({ values, agents }: Awaited<ReturnType<typeof fromFile>>): object {
  const chosen = Object.entries(values).filter(
    ([name, value]) => /^model$|Model$/.test(name) && isAgent(String(value)),
  );
  return { ...Object.fromEntries(chosen), ...(Object.keys(agents).length > 0 && { agents }) };
}

/** An address belongs to the provider that it was given for. Another provider's key must not follow it there. */
function layered(below: Values, above: Values): Values {
  const switched = above.model !== undefined && below.model !== undefined && !sameProvider(above.model, below.model);
  return overlay(switched ? { ...below, baseUrl: undefined } : below, above);
}

/**
 * `settings` are from flags, then variables, then the workspace's file, then the user's. `flagged` are from flags
 * alone: all that can change a run that has begun.
 */
export async function loadSettings(flags: Flags, env: Env) {
  const root = resolve(flags.workspace ?? ".");
  const user = await fromFile(join(configFolder(env), SETTINGS_FILE));
  const workspace = await fromFile(join(root, SETTINGS_FILE));
  const refused = SETTING_LIST.filter((each) => !isHarmless(each, workspace.values, root)).map(({ name }) => name);
  const workspaceAgents = agentsIn(workspace);
  const names = Object.keys(workspaceAgents);
  const untrusted = names.length === 0 || isTrusted(root, "agents", workspaceAgents, env) ? [] : names;
  const allowed = Object.fromEntries(
    Object.entries(workspace.values).filter(([name]) => ![...refused, ...untrusted].some((each) => each === name)),
  );
  const ignored = `Ignored in ${workspace.path}: ${refused.map(dashed).join(", ")}.`;
  const notices = refused.length === 0 ? [] : [`${ignored} A workspace cannot set that; use a flag, or ${user.path}.`];
  if (untrusted.length > 0) {
    notices.push(
      `Ignored in ${workspace.path}: ${untrusted.map(dashed).join(", ")}. An agent runs outside the sandbox; to allow it, run "milepost trust" there.`,
    );
  }
  const agents = { ...user.agents, ...(untrusted.length === 0 && workspace.agents) };

  const flagged = fromFlags(flags);
  const values = [allowed, fromEnvironment(env), flagged].reduce<Values>(layered, user.values);
  const place: Place = { workspace: root, stateDir: values.stateDir };
  return {
    place,
    settings: asSettings(values),
    flagged: asSettings(flagged),
    variables: [user.values, fromEnvironment(env)].flatMap((each) => each.env ?? []),
    /** For a run that is given no `--check`. */
    checks: workspace.checks ?? user.checks,
    files: { user, workspace },
    agents,
    workspaceAgents,
    notices,
  };
}
