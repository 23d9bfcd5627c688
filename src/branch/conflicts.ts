/** A merge's conflicts, as a worker is shown them. */
import { readFileSync } from "node:fs";
import { unlessRefused } from "../errors.ts";
import type { CheckReport, Conflicts } from "../journal/events.ts";
import { isFile } from "../system/files.ts";
import { headAndTail } from "../text/clip.ts";
import type { Workspace } from "../workspace/workspace.ts";

const MAX_SHOWN_CHARS = 12_000;

/** Git labels each side with its commit's id, which tells its marks from any that a file has of its own. */
const MARK = /^(<{7,}|\|{7,}|>{7,}) [0-9a-f]{7,}/m;
const CONFLICT = /^<{7,} [0-9a-f]{7,}[\s\S]*?^>{7,} [0-9a-f]{7,}.*/gm;

function textOf(workspace: Workspace, path: string): string {
  const absolute = unlessRefused(() => workspace.resolve(path, "read").absolute);
  return absolute && isFile(absolute) ? readFileSync(absolute, "utf8") : "";
}

export function withMarks(workspace: Workspace, paths: string[]): string[] {
  return paths.filter((path) => MARK.test(textOf(workspace, path)));
}

export function conflictReport(
  subtask: string,
  workspace: Workspace,
  { paths, messages, draft }: Conflicts,
): CheckReport {
  const sides = paths.flatMap((path) => {
    const parts = textOf(workspace, path).match(CONFLICT) ?? [];
    return parts.length > 0 ? [`In ${path}:`, ...parts] : [];
  });
  const unmarked = paths.filter((path) => withMarks(workspace, [path]).length === 0);
  const found = [
    `It conflicts with other subtasks' work in ${paths.join(", ")}. Edit them so that both sides' aims are met.`,
    sides.length > 0 &&
      "After <<<<<<< comes the others' side, after ||||||| what both began with, and after ======= yours. Remove the marks.",
    unmarked.length > 0 &&
      `There are no marks in ${unmarked.join(", ")}, so only one side may be there. If a side has the file, \`git show HEAD:./PATH\` gives the others' and \`git show ${draft}:./PATH\` yours.`,
    headAndTail([...messages, ...sides].join("\n"), MAX_SHOWN_CHARS),
  ];
  const description = "the work merges with the branch";
  return { subtask, kind: "merge", description, passed: false, found: found.filter(Boolean).join("\n") };
}
