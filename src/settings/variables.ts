/** `--env`. A run stores `NAME` for a variable of the environment, and `NAME=` for one whose value was given. */
import { UsageError } from "../errors.ts";

type Environment = Record<string, string | undefined>;

/** Where values come from. `variables` are entries of settings files, which a resumed run takes nothing else from. */
export interface VariableSources {
  env: Environment;
  settings?: { env?: string[] };
  variables?: string[];
}

const nameOf = (entry: string) => entry.split("=", 1)[0] ?? entry;

/** The entries as they are stored. Of two for one name, the later counts. */
export function withoutValues(entries: string[]): string[] {
  return [...new Map(entries.map((entry) => [nameOf(entry), entry.replace(/=.*/s, "=")])).values()];
}

/** A value that was given is never taken from the environment instead, where it may name the real database. */
function valueFor(stored: string, { env, settings, variables = [] }: VariableSources): string | undefined {
  if (!stored.endsWith("=")) return env[stored];
  return [...variables, ...(settings?.env ?? [])].findLast((entry) => entry.startsWith(stored))?.slice(stored.length);
}

export function passedVariables({ env = [] }: { env?: string[] }, sources: VariableSources): Record<string, string> {
  return Object.fromEntries(
    env.flatMap((stored) => {
      const value = valueFor(stored, sources);
      return value === undefined ? [] : [[nameOf(stored), value]];
    }),
  );
}

export function refuseUnsetVariables({ env = [] }: { env?: string[] }, sources: VariableSources): void {
  const unset = env.find((stored) => valueFor(stored, sources) === undefined);
  if (unset === undefined) return;
  const name = nameOf(unset);
  throw new UsageError(
    unset === name
      ? `--env ${name} names a variable that is not set. Export it, or give --env ${name}=VALUE.`
      : `This run was given a value for ${name}, and values are never stored. Give --env ${name}=VALUE again.`,
  );
}
