import { shownPath } from "../system/raw-names.ts";
import { firstFew } from "../text/amounts.ts";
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
