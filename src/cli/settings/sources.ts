import { existsSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { z } from "zod";
import { agentsSchema } from "../../acp/known.ts";
import { UsageError } from "../../errors.ts";
import { dashed, SETTING_LIST, type Setting } from "../../settings/list.ts";
import type { Values } from "../../settings/types.ts";
import { oneLine } from "../../text/plain.ts";
import { readData } from "../user-files.ts";

export type Env = Record<string, string | undefined>;

function parseValues(raw: (setting: Setting) => unknown, where: (name: string) => string, base: string): Values {
  const values: Record<string, unknown> = {};
  for (const setting of SETTING_LIST) {
    const { name, kind, list } = setting;
    const given = raw(setting);
    if (given === undefined || given === null) continue;
    const parse = (value: unknown) => {
      const text = typeof value === "object" ? undefined : String(value).trim();
      const parsed = text === undefined ? undefined : kind.parse(text, base);
      if (parsed !== undefined) return parsed;
      throw new UsageError(`${where(name)} must be ${kind.expected}, not ${oneLine(JSON.stringify(value))}.`);
    };
    const parted = (value: unknown) =>
      kind.separator && typeof value === "string" ? value.trim().split(kind.separator) : [value];
    values[name] = list ? [given].flat().flatMap(parted).map(parse) : parse(given);
  }
  return values;
}

export function fromFlags(flags: Record<string, unknown>): Values {
  // Commander sets a toggle that has only a --no- flag to true whenever that flag is absent.
  const raw = ({ name, help }: Setting) => (!help && flags[name] === true ? undefined : flags[name]);
  return parseValues(raw, (name) => `--${dashed(name)}`, process.cwd());
}

export function fromEnvironment(env: Env): Values {
  const variable = (name: string) => `MILEPOST_${dashed(name).replaceAll("-", "_").toUpperCase()}`;
  const raw = ({ name, kind, list }: Setting) => {
    const value = env[variable(name)] || undefined;
    return list && !kind.separator ? value?.split(delimiter) : value;
  };
  return parseValues(raw, variable, process.cwd());
}

const squashed = (key: string) => key.replace(/[-_ ]/g, "").toLowerCase();

function checksIn(given: unknown, path: string): string[] | undefined {
  if (given === undefined || given === null) return undefined;
  return [given].flat().map((command) => {
    if (typeof command !== "object" && String(command).trim() !== "") return String(command);
    const advice = 'Put one in quotes if it has ": "';
    throw new UsageError(`check in ${path} must be commands, not ${oneLine(JSON.stringify(command))}. ${advice}.`);
  });
}

/** Keys may be written `max-tokens`, `max_tokens` or `maxTokens`. */
export async function fromFile(path: string) {
  const data = existsSync(path) ? ((await readData(path, "settings file")) ?? {}) : {};
  if (typeof data !== "object" || Array.isArray(data))
    throw new UsageError(`${path} must hold lines of "setting: value".`);
  const entries = new Map(Object.entries(data).map(([key, value]) => [squashed(key), value]));
  const names = SETTING_LIST.map(({ name }) => name);
  const known = [...names, "check", "mcpServers", "agents", "version"];
  const unknown = Object.keys(data).find((key) => !known.some((name) => squashed(name) === squashed(key)));
  if (unknown !== undefined) {
    throw new UsageError(
      `${path} has the unknown setting "${oneLine(unknown)}". The settings are: ${names.map(dashed).join(", ")}, check, mcpServers, agents.`,
    );
  }
  if ((entries.get("version") ?? 1) !== 1)
    throw new UsageError(`${path} has a version that this Milepost does not read. Upgrade it.`);
  const values = parseValues(
    ({ name }) => entries.get(squashed(name)),
    (name) => `${dashed(name)} in ${path}`,
    dirname(path),
  );
  const agents = agentsSchema.safeParse(entries.get("agents") ?? {});
  if (!agents.success) throw new UsageError(`The agents in ${path} cannot be used:\n${z.prettifyError(agents.error)}`);
  return {
    path,
    values,
    agents: agents.data,
    checks: checksIn(entries.get("check"), path),
    mcpServers: entries.get("mcpservers") as unknown,
  };
}
