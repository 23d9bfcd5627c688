/** The instructions of a folder below the workspace's root reach a model when its work first touches that folder. */
import type { FolderRules } from "../journal/events.ts";
import type { Conversation, RunState, Turn } from "../journal/state.ts";
import { foldersOf, readAgentsFile } from "../workspace/agents-file.ts";
import type { Workspace } from "../workspace/workspace.ts";

const headingFor = (folder: string) =>
  `# The rules for ${folder}/ (its AGENTS.md or CLAUDE.md; they come before those above it)`;

export const describeRules = ({ folder, text }: FolderRules): string => `${headingFor(folder)}\n${text}`;

/** A folder comes before those below it, in whichever order reads that ran together ended. */
export function rulesIn({ calls }: Turn): FolderRules[] {
  return [...calls.values()]
    .flatMap(({ result }) => result?.rules ?? [])
    .sort((a, b) => a.folder.length - b.folder.length);
}

/** Those that apply to `paths`, less what `conversation` has had. What this run wrote is no instruction from the user. */
export async function rulesFor(
  { state, workspace }: { state: RunState; workspace: Workspace },
  paths: string[],
  maxChars: number,
  conversation?: Conversation,
): Promise<FolderRules[]> {
  const had = (folder: string) =>
    conversation?.brief.includes(headingFor(folder)) ||
    conversation?.turns.some((turn) => rulesIn(turn).some((rules) => rules.folder === folder));
  const found: FolderRules[] = [];
  let room = maxChars;
  for (const folder of foldersOf(workspace, paths)) {
    const text = await readAgentsFile(workspace, room, folder, (path) => !state.changes.has(path));
    if (text === undefined || had(folder)) continue;
    found.push({ folder, text });
    room -= text.length;
  }
  return found;
}
