/** The settings in a workspace that outside agents obey, and the user's trust in them. */
import { KNOWN_AGENTS } from "../../acp/known.ts";
import { type ObeyedFiles, obeyedFiles, untrustedIn } from "../../acp/obeyed.ts";
import { oneLine } from "../../text/plain.ts";
import { realPath } from "../../workspace/paths.ts";
import type { Env } from "./sources.ts";
import { setTrustedFiles, trustedFiles } from "./trusted.ts";

export function filesOfAllAgents(workspace: string): ObeyedFiles {
  const obeys = Object.values(KNOWN_AGENTS).flatMap((agent) => agent.obeys ?? []);
  return obeyedFiles(realPath(workspace), obeys);
}

export const describeFiles = (paths: string[]): string[] => paths.map((path) => `  ${oneLine(path)}`);

/** `confirm` puts a question to the user, if there is one at hand. A yes is kept. */
export async function trustsFiles(
  workspace: string,
  files: ObeyedFiles,
  env: Env,
  confirm?: (question: string) => Promise<boolean>,
): Promise<boolean> {
  const trusted = trustedFiles(workspace, env);
  const paths = untrustedIn(files, trusted);
  if (paths.length === 0) return true;
  const opening = "The agent would obey these files, which can run commands outside the sandbox:";
  if (!(await confirm?.([opening, ...describeFiles(paths), "Trust them?"].join("\n")))) return false;
  setTrustedFiles(workspace, { ...trusted, ...files }, env);
  return true;
}
