import { posix, resolve } from "node:path";
import type { Journal } from "../journal/journal.ts";
import { entryAt } from "../system/files.ts";
import { shownPath } from "../system/raw-names.ts";
import { firstFew } from "../text/amounts.ts";
import { brief } from "../text/clip.ts";
import { hazardsIn } from "../workspace/git/controls.ts";
import { Tree } from "../workspace/tree.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { roomIn, tooLarge } from "./keeping.ts";

const MAX_NAMED = 10;

/** What would not be saved before a command, with the reasons. It reads no file. */
export function foreseeUnkept(workspace: Workspace): Map<string, string> {
  const tree = new Tree(workspace);
  tree.scan();
  const stamps = [...tree.stamps];
  const files = stamps.filter(([, { kind }]) => kind === "file");
  const unkept = tooLarge(files, roomIn(workspace.stateDir));
  for (const [path, { closed }] of stamps) if (closed && closed !== "made by a tool") unkept.set(path, closed);
  return unkept;
}

export function unkeptInWords(unkept: [string, string][]): string {
  const names = unkept.map(([path, reason]) => `${shownPath(path)} (${reason})`).sort();
  return `Not saved, so undo cannot bring it back if a command changes it: ${firstFew(names, MAX_NAMED)}.`;
}

export function warnOnce(journal: Journal, text: string, more: { late?: true; unwatched?: string[] } = {}): void {
  if (!journal.state.warnings.includes(text)) journal.append({ type: "user_warned", text, ...more });
}

/** Tells the user of the commits, switches and stashes that `who` made, if any. */
export function warnOfGit(journal: Journal, who: string, steps: string[]): void {
  const named = steps.map((step) => brief(step));
  if (named.length > 0) warnOnce(journal, `${who} used git: ${firstFew(named, MAX_NAMED)}.`);
}

/** The git folder that a new path shows to be there, if it does. Git takes any folder with these three for one. */
export function repositoryShownBy(root: string, path: string): string | undefined {
  const [folder, name] = [posix.dirname(path), posix.basename(path)];
  if (name === ".git") return posix.join(folder, name);
  const parts = ["HEAD", "objects", "refs"];
  return parts.includes(name) && parts.every((part) => entryAt(resolve(root, folder, part))) ? folder : undefined;
}

export function hazardsInWords(root: string, repository: string): string | undefined {
  const hazards = hazardsIn(resolve(root, repository));
  if (hazards.length === 0) return undefined;
  return `A command made the git repository ${shownPath(repository)}, with ${firstFew(hazards, MAX_NAMED)}. Git acts on that outside the sandbox, so read it before you use git there.`;
}
