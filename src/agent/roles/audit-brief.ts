/** What an auditor is told: the user's own words and the work itself. Never a worker's summary or the planner's list. */
import { documentText } from "../../documents/read.ts";
import { readText } from "../../documents/text.ts";
import { describeUnmet, lastUnmet } from "../../journal/audits.ts";
import { saidEarlier } from "../../journal/queries.ts";
import { WHOLE_FILES } from "../../loop/withheld.ts";
import type { ModelInfo } from "../../model/model.ts";
import { clip } from "../../text/clip.ts";
import { unifiedDiff } from "../../text/diff.ts";
import { decodeLines } from "../../text/encoding.ts";
import { fileNamesIn } from "../../text/file-names.ts";
import { fenced, paragraphs } from "../../text/markdown.ts";
import { oneLine } from "../../text/plain.ts";
import type { Change } from "../../verify/changes.ts";
import { unexpectedlyAbsent } from "../../verify/inputs.ts";
import type { Submission } from "../../verify/submission.ts";
import { readable } from "../../workspace/list.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Briefing } from "./briefing.ts";
import { instructionsPart, part } from "./briefs.ts";

const MAX_SHOWN_CHARS = 60_000;
/** A longer table is better audited by a command than by eye. */
const MAX_TABLE_CHARS = 4000;
const MAX_LISTED = 200;
/** A larger file is not opened for the brief. A document's text is far shorter than its bytes. */
const MAX_FILE_BYTES = 2_000_000;

function listed(items: string[]): string[] {
  return items.length > MAX_LISTED ? [...items.slice(0, MAX_LISTED), `and ${items.length - MAX_LISTED} more`] : items;
}

async function textOf(workspace: Workspace, path: string): Promise<string | undefined> {
  const entry = readable(workspace, path);
  if (!entry?.isFile() || entry.size > MAX_FILE_BYTES) return undefined;
  const { absolute } = workspace.resolve(path, "read");
  const text = readText(absolute).then((decoded) => decoded.text);
  return text.catch(() => documentText(absolute)).catch(() => undefined);
}

/** A new file that has most of a removed one's lines is that file, moved. */
async function movedTo(
  workspace: Workspace,
  old: string,
  added: string[],
): Promise<{ path: string; text: string } | undefined> {
  const lines = old.split("\n").filter((line) => line.trim() !== "");
  for (const path of added.slice(0, MAX_LISTED)) {
    const text = (await textOf(workspace, path)) ?? "";
    const kept = new Set(text.split(/\r?\n/));
    if (lines.filter((line) => kept.has(line)).length > lines.length / 2) return { path, text };
  }
  return undefined;
}

async function diffOf(
  workspace: Workspace,
  { path, how, before }: Change,
  added: string[],
): Promise<string | undefined> {
  const bytes = await before();
  const old = bytes && bytes.length <= MAX_FILE_BYTES ? await decodeLines(bytes).catch(() => undefined) : undefined;
  if (old === undefined) return undefined;
  const moved = how === "removed" ? await movedTo(workspace, old, added) : undefined;
  const now = how === "removed" ? moved?.text : await textOf(workspace, path);
  if (now === undefined && how !== "removed") return undefined;
  const diff = unifiedDiff(path, old, now?.replace(/\r\n?/g, "\n"));
  return `${moved ? `${path} is now ${moved.path}.\n` : ""}${diff || `${path}: its lines are the same.\n`}`;
}

/** The changes first, since only the brief can show those. Then whole files, which saves the requests to read them. */
async function workShown(
  { workspace, state }: Briefing,
  { changes = [], deliverables, doubts }: Submission,
  limit: number,
) {
  let room = limit;
  const added = changes.filter(({ how }) => how === "added").map(({ path }) => path);
  const diffs: string[] = [];
  const isDoubted = ({ path }: Change) => Number(doubts.some((doubt) => doubt.includes(path)));
  const altered = changes
    .filter(({ how }) => how !== "added")
    .sort((a, b) => isDoubted(b) - isDoubted(a))
    .slice(0, MAX_LISTED);
  for (const [index, change] of altered.entries()) {
    const diff = (await diffOf(workspace, change, added)) ?? `${change.path}: no diff can be shown.\n`;
    const share = Math.floor((room - limit / 3) / Math.min(altered.length - index, 10));
    diffs.push(
      diff.length <= share ? diff : `${clip(diff, Math.max(share, 100))}\n(The rest of this diff is left out.)\n`,
    );
    room -= diffs.at(-1)?.length ?? 0;
  }
  const files: string[] = [];
  for (const path of [...new Set([...deliverables, ...added, ...fileNamesIn(state.goal)])].slice(0, MAX_LISTED)) {
    const text = await textOf(workspace, path);
    if (text === undefined || text.length > Math.min(room, /\.[ct]sv$/i.test(path) ? MAX_TABLE_CHARS : room)) continue;
    files.push(`${oneLine(path)}:\n${fenced(text)}`);
    room -= text.length;
  }
  return paragraphs(
    part("What changed in files that were there before", diffs.length > 0 ? fenced(diffs.join(""), "diff") : ""),
    part(WHOLE_FILES, files.join("\n")),
  );
}

function changesPart({ changes }: Submission): string {
  if (!changes) return part("Changes", "It is not known which files the work made or changed.");
  return part("Changes", changes.length > 0 ? listed(changes.map(({ path, how }) => `${path} (${how})`)) : "None.");
}

export async function auditorBrief(briefing: Briefing, submission: Submission, model: ModelInfo): Promise<string> {
  const { state, workspace, agentsFile } = briefing;
  const { checks, doubts, deliverables } = submission;
  const earlier = saidEarlier(state);
  const proved = checks.map(
    ({ description, already }) => `${description}${already ? " (it passed before the work too)" : ""}`,
  );
  // Rules that the work itself has written are not the user's.
  const areUsers = !submission.changes?.some(({ path }) => /^(AGENTS|CLAUDE)\.md$/.test(path));
  return paragraphs(
    part("The workspace's rules (AGENTS.md)", areUsers ? agentsFile : undefined),
    part("What the user asked in earlier rounds (context: audit only the goal below)", earlier.join("\n\n")),
    part(`Goal (given on ${state.startedAt.slice(0, 10)})`, state.goal.trim()),
    instructionsPart(state),
    part("Named by the user, but not in the workspace", unexpectedlyAbsent(state, workspace).join(", ")),
    part(submission.changes ? "Files at the start" : "Files", listed(state.inputs).join(", ") || "None."),
    part("Deliverables", listed(deliverables)),
    changesPart(submission),
    await workShown(briefing, submission, Math.min(MAX_SHOWN_CHARS, model.contextTokens)),
    part("Checks that code has run, and that pass", listed(proved)),
    part("An earlier audit found this unmet, and the work has gone on since", lastUnmet(state).map(describeUnmet)),
    part("Doubts (give a finding for each: it is met only if the user would agree with what was done)", doubts),
  );
}
