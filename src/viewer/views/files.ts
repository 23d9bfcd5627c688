import { messageOf, Refusal } from "../../errors.ts";
import type { RunState } from "../../journal/state.ts";
import type { Subtask } from "../../plan/plan.ts";
import { changedFiles } from "../../records/file-lists.ts";
import { formatCount } from "../../text/amounts.ts";
import { headAndTail } from "../../text/clip.ts";
import { decodeText } from "../../text/encoding.ts";
import { isTestFile } from "../../text/test-files.ts";
import type { FileBrief, FileContent } from "../documents.ts";
import type { History } from "../history.ts";
import { renderMarkdown } from "../markdown.ts";

const MAX_FILE_CHARS = 200_000;

function briefOf(state: RunState, path: string, after: string | null | undefined, note: string): FileBrief {
  return { path, before: state.changes.get(path)?.original.hash ?? undefined, after: after ?? undefined, note };
}

/** What the run changed, and the files of its report. */
export function runFiles(state: RunState, history: History): FileBrief[] {
  const notes = new Map(Object.keys(state.checkedFiles).map((path) => [path, "checked"]));
  for (const { path, change } of changedFiles(state)) notes.set(path, isTestFile(path) ? `test ${change}` : change);
  for (const path of state.restored) if (!state.changes.has(path)) notes.set(path, "restored by undo");
  return [...notes.keys()].sort().map((path) => briefOf(state, path, history.latest.get(path), notes.get(path) ?? ""));
}

/** A subtask's declared outputs, then whatever else it wrote, each as that subtask left it. */
export function subtaskFiles(state: RunState, history: History, { id, outputs }: Subtask): FileBrief[] {
  const written = history.written.get(id) ?? new Map<string, string | null>();
  return [...new Set([...outputs, ...written.keys()])].map((path) => {
    const hash = written.get(path);
    if (hash === undefined) return { path, note: "declared output" };
    const note = outputs.includes(path) ? "declared output" : "also written";
    return briefOf(state, path, hash, hash === null ? "removed" : note);
  });
}

/** `name` is from `fileName`: the hash finds the bytes, and the path says how to show them. */
export async function fileContent(load: (hash: string) => Promise<Buffer>, name: string): Promise<FileContent> {
  let size = 0;
  try {
    const bytes = await load(name.split("/", 1)[0] ?? "");
    size = bytes.length;
    const text = headAndTail((await decodeText(bytes)).text, MAX_FILE_CHARS);
    return /\.(md|markdown)$/i.test(name)
      ? { kind: "markdown", text, blocks: renderMarkdown(text) }
      : { kind: "text", text };
  } catch (error) {
    const reason = error instanceof Refusal ? `A binary file of ${formatCount(size)} bytes.` : messageOf(error);
    return { kind: "none", reason };
  }
}
