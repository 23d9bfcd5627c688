/** What a worker is shown of the work before its own. */
import { readText } from "../../documents/text.ts";
import type { RunState, SubtaskState } from "../../journal/state.ts";
import { overlap } from "../../plan/graph.ts";
import { firstFew } from "../../text/amounts.ts";
import { clip } from "../../text/clip.ts";
import { unifiedDiff } from "../../text/diff.ts";
import { decodeLines } from "../../text/encoding.ts";
import { fenced, paragraphs } from "../../text/markdown.ts";
import { type Change, changesOf } from "../../verify/changes.ts";
import { readable } from "../../workspace/list.ts";
import type { Briefing } from "./briefing.ts";

const MAX_SHOWN_CHARS = 16_000;
const MAX_FILE_BYTES = 2_000_000;
const MAX_FILES = 40;
const LEAST_DIFF_CHARS = 1000;
const MAX_NOTES_CHARS = 3000;

async function textNow({ workspace }: Briefing, path: string): Promise<string | undefined> {
  const entry = readable(workspace, path);
  if (!entry?.isFile() || entry.size > MAX_FILE_BYTES) return undefined;
  const read = await readText(workspace.resolve(path, "read").absolute).catch(() => undefined);
  return read?.text.replace(/\r\n?/g, "\n");
}

/** A new file whole, and an old one as its diff unless it was all but rewritten. Undefined if it is no text or too long. */
async function shown(briefing: Briefing, { path, how, before }: Change, room: number): Promise<string | undefined> {
  const text = how === "removed" ? undefined : await textNow(briefing, path);
  if (text === undefined) return undefined;
  const whole = `<file path="${path}">\n${text.trimEnd()}\n</file>`;
  const bytes = how === "changed" ? await before() : undefined;
  const old = bytes && bytes.length <= MAX_FILE_BYTES ? await decodeLines(bytes).catch(() => undefined) : undefined;
  const diff = old === undefined ? undefined : unifiedDiff(path, old, text);
  if (diff === undefined || diff.length > Math.max(whole.length, LEAST_DIFF_CHARS))
    return whole.length <= room ? whole : undefined;
  if (diff === "" || (diff.length > room && room < LEAST_DIFF_CHARS)) return undefined;
  return fenced(diff.length <= room ? diff : `${clip(diff, room / 2)}\n(The rest of this diff is left out.)\n`, "diff");
}

/** What these subtasks did to the files, their declared outputs first. That saves the requests that would read them. */
export async function changesBy(briefing: Briefing, subtasks: SubtaskState[], limit: number): Promise<string> {
  const ids = new Set(subtasks.map(({ spec }) => spec.id));
  const outputs = subtasks.flatMap(({ spec }) => spec.outputs);
  const rank = ({ path }: Change) => (outputs.some((output) => overlap(output, path)) ? 0 : 1);
  const changes = changesOf(briefing, (record) => record.subtasks.some((id) => ids.has(id)));
  let room = Math.min(MAX_SHOWN_CHARS, limit);
  const [texts, named]: [string[], string[]] = [[], []];
  for (const [index, change] of changes.toSorted((a, b) => rank(a) - rank(b)).entries()) {
    const text = index < MAX_FILES ? await shown(briefing, change, room) : undefined;
    if (text === undefined) named.push(`${change.path} (${change.how})`);
    else texts.push(text);
    room -= text?.length ?? 0;
  }
  return paragraphs(...texts, named.length > 0 ? `Not shown: ${firstFew(named, MAX_FILES)}.` : "");
}

/** The latest notes that fit, in the order in which they were left. */
export function notesLeft({ notes }: RunState, limit: number): string[] {
  let room = Math.min(MAX_NOTES_CHARS, limit);
  const first = notes.findLastIndex(({ text }) => {
    room -= text.length;
    return room < 0;
  });
  return notes.slice(first + 1).map(({ subtask, text }) => `${text} (from ${subtask})`);
}
