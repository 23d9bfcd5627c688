import { createRequire } from "node:module";
import manifest from "../../package.json" with { type: "json" };
import { codeOf, UsageError } from "../errors.ts";

type Name = keyof typeof manifest.dependencies;

export function isInstalled(name: Name): boolean {
  try {
    createRequire(import.meta.url).resolve(name);
    return true;
  } catch (error) {
    // Any other fault is a damaged install, which loading the package reports.
    return codeOf(error) !== "MODULE_NOT_FOUND";
  }
}

/**
 * For packages that the slim install leaves out. Throws a `UsageError` that opens with `needer` and gives the command
 * that adds those missing. Nothing is loaded.
 */
export function requirePackages(needer: string, names: Name[], alternative = ""): void {
  const missing = names.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  // As "^" is a shell's own character on Windows, a range is given by its lowest version.
  const wanted = missing.map((name) => `${name}@${manifest.dependencies[name].replace("^", "")}`).join(" ");
  const cure = `Run "npm install -g ${wanted}", without -g if Milepost is installed in a project.`;
  throw new UsageError(
    `${needer} needs ${missing.join(" and ")}, which this install lacks. ${cure} ${alternative}`.trim(),
  );
}

/** Call it before looking for a local model, so that gigabytes are not downloaded in vain. No `name` is the default. */
export function requireLlama(name: string | undefined): void {
  const needer = name ? `local:${name}` : "No model is named, and the embedded one";
  requirePackages(needer, ["node-llama-cpp"], "Or name a hosted model, as in -m anthropic:NAME.");
}
