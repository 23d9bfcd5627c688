import { codeOf, Refusal } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { readInstructions } from "./instructions.ts";
import type { Workspace } from "./workspace.ts";

/** Every request carries it. */
const MAX_CHARS = 16_000;

/** The workspace's AGENTS.md. Undefined if it is missing, empty, unreadable or a link that leads outside. */
export async function readAgentsFile(workspace: Workspace, maxChars = MAX_CHARS): Promise<string | undefined> {
  for (const name of ["AGENTS.md", "Agents.md", "agents.md"]) {
    try {
      const { absolute } = workspace.resolve(name, "read");
      if (!entryAt(absolute)?.isFile()) continue;
      const { text, cut } = await readInstructions(absolute, maxChars);
      return cut ? `${text}\n[${name} goes on. Read it for the rest.]` : text.trim() || undefined;
    } catch (error) {
      if (!(error instanceof Refusal) && codeOf(error) !== "EACCES") throw error;
    }
  }
  return undefined;
}
