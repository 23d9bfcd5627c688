import { execFile } from "node:child_process";
import { promisify } from "node:util";
import manifest from "../../../package.json" with { type: "json" };
import { messageOf } from "../../errors.ts";
import { KEY_VARIABLES } from "../../model/providers/list.ts";
import { findProgram, findSandbox } from "../../workspace/sandbox/sandbox.ts";
import type { Env } from "../settings/sources.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";

export function examineNode(version = process.versions.node): Finding {
  const least = manifest.engines.node.replace(">=", "");
  if (version.localeCompare(least, "en", { numeric: true }) >= 0) return ok("node", version);
  return problem("node", `${version} is too old. Install Node ${least} or later.`);
}

/** Names alone: no part of a key is ever shown. */
export function examineKeys(env: Env): Finding {
  const set = KEY_VARIABLES.filter((name) => env[name]?.trim());
  return ok("keys", set.length > 0 ? `Set: ${set.join(", ")}.` : "None is set. Only a hosted model needs one.");
}

export function examineSandbox(wanted: boolean, env: Env, root: string): Finding {
  if (!wanted) return warning("sandbox", "It is turned off, so commands can do all that you can. Drop --no-sandbox.");
  const found = findSandbox(env, root);
  if (found.sandbox) return ok("sandbox", `${found.sandbox.name} works.`);
  const meanwhile = "Until then each command needs your approval, and an unattended run has no shell.";
  return warning("sandbox", `${found.problem} ${meanwhile}`);
}

export async function examineGit(root: string): Promise<Finding> {
  const cure = "Install it, if jobs are to use it. The report and undo do without.";
  const git = findProgram("git", process.env, root);
  if (!git) return warning("git", `It is not on the PATH. ${cure}`);
  return promisify(execFile)(git, ["--version"]).then(
    ({ stdout }) => ok("git", stdout.trim().replace("git version ", "")),
    (error: unknown) => warning("git", `It does not run (${messageOf(error)}). ${cure}`),
  );
}
