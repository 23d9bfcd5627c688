import { howChanged, isUnsure } from "../journal/changes.ts";
import { allCalls } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { runsCommand } from "../model/model.ts";
import { isTestFile } from "../text/test-files.ts";

const CHANGE_WORDS = { created: "added", changed: "changed", deleted: "removed" } as const;

/** Sorted by path. New files that a `.gitignore` rules out, such as a build's, are left to {@link ignoredFiles}. */
export function changedFiles(state: RunState) {
  return [...state.changes]
    .flatMap(([path, record]) => {
      const how = howChanged(record);
      if (!how || (record.ignored && how === "created")) return [];
      return [{ path, change: CHANGE_WORDS[how], unsure: isUnsure(record) }];
    })
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function ignoredFiles({ changes }: RunState): number {
  return [...changes.values()].filter((record) => record.ignored && howChanged(record) === "created").length;
}

const HIDDEN = /(^|\/)\./;
const DOCUMENT_OR_DATA =
  /\.(md|markdown|txt|rst|pdf|docx?|odt|rtf|pptx?|html?|eml|xlsx?|ods|[ct]sv|jsonl?|xml|png|jpe?g|tiff?)$/i;
const PROJECT_FILE = /(^|\/)(package(-lock)?|[jt]sconfig[^/]*|composer|pom|CMakeLists)\.(json|xml|txt)$/;

/** Nobody expects a job to read all of a project's code. */
function isMaterial(path: string): boolean {
  return DOCUMENT_OR_DATA.test(path) && !HIDDEN.test(path) && !PROJECT_FILE.test(path) && !isTestFile(path);
}

function commandsOf(state: RunState): string {
  return allCalls(state)
    .filter(runsCommand)
    .flatMap((call) => Object.values(call.arguments ?? {}))
    .join("\n");
}

/** Whether a pattern such as `in/*.csv` may have meant a path, from whichever folder the command was in. */
function patternsIn(commands: string): (path: string) => boolean {
  const words = new Set(commands.split(/[\s"'`;|&<>(),=]+/).filter((word) => word.includes("*") && /[/.]/.test(word)));
  const ends = [...words].map((word) => ({
    start: word.slice(0, word.indexOf("*")).replace(/^\.\//, ""),
    end: word.slice(word.lastIndexOf("*") + 1),
  }));
  return (path) => ends.some(({ start, end }) => `/${path}`.includes(`/${start}`) && path.endsWith(end));
}

/** Documents and data that no tool read and no command named, even by a pattern. A script may still have read them. */
export function unreadInputs(state: RunState): string[] {
  const unopened = state.inputs.filter(
    (path) => isMaterial(path) && !state.sources.has(path) && !state.changes.has(path),
  );
  if (unopened.length === 0) return [];
  const commands = commandsOf(state);
  const matchesPattern = patternsIn(commands);
  const named = (path: string) => commands.includes(path.slice(path.lastIndexOf("/") + 1)) || matchesPattern(path);
  const outputs = new Set(state.plan.subtasks.flatMap((subtask) => subtask.outputs));
  return unopened.filter((path) => !outputs.has(path) && !named(path));
}
