/** A subtask's commit: its message, and its files for the record of changes. */
import { changeBetween, UNKEPT, type Version } from "../journal/changes.ts";
import type { CheckReport, FileChange, WorkReport } from "../journal/events.ts";
import { nameFrom } from "../system/raw-names.ts";
import { brief, clip } from "../text/clip.ts";
import { paragraphs } from "../text/markdown.ts";
import { plain } from "../text/plain.ts";
import type { Git } from "../workspace/git/git.ts";
import type { Versions } from "../workspace/versions.ts";

const WIDTH = 72;
const MAX_SUMMARY_CHARS = 4000;
const GITLINK = "160000";

function wrapped(text: string, indent = ""): string {
  const line = new RegExp(`(.{1,${WIDTH - indent.length}}|\\S+)(?: +|$)`, "g");
  return text
    .split("\n")
    .map((each) => (each.match(line) ?? []).map((part) => part.trimEnd()).join(`\n${indent}`))
    .join("\n");
}

function list(heading: string, items: string[] = []): string {
  return items.length > 0 ? [heading, ...items.map((item) => `- ${wrapped(brief(item, 500), "  ")}`)].join("\n") : "";
}

export function commitMessage(subtask: { id: string; title: string }, report: WorkReport, results: CheckReport[]) {
  const evidence = results.map(({ kind, description, found }) =>
    found && kind !== "command" ? `${description} (${found})` : description,
  );
  const body = paragraphs(
    wrapped(clip(plain(report.summary).trim(), MAX_SUMMARY_CHARS)),
    list("Checks that passed:", evidence),
    list("Assumed:", report.assumptions),
    list("Not done:", report.notDone),
  );
  return `${brief(subtask.title, WIDTH)}\n\n${body}\n\nMilepost-Subtask: ${subtask.id}\n`;
}

/** By id. */
async function blobsOf(git: Git, ids: string[]): Promise<Map<string, Buffer>> {
  const output = await git(["cat-file", "--batch"], ids.map((id) => `${id}\n`).join(""));
  let at = 0;
  return new Map(
    ids.map((id) => {
      const start = output.indexOf("\n", at) + 1;
      const size = Number(output.toString("latin1", at, start).split(" ")[2]);
      at = start + size + 1;
      return [id, output.subarray(start, start + size)];
    }),
  );
}

interface Saving {
  git: Git;
  versions: Versions;
  /** The workspace, from the repository's top. */
  folder: string;
  maxBytes: number;
}

/** What differs between two commits, with both versions of each file saved. */
export async function changesBetween(from: string, to: string, saving: Saving): Promise<FileChange[]> {
  const { git, versions, folder, maxBytes } = saving;
  const within = folder === "" ? [] : [`--relative=${folder}/`];
  const listing = (await git(["diff-tree", "-r", "-z", "--no-renames", ...within, from, to])).toString("latin1");
  const entries = [...listing.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/g)].map(
    ([, oldMode = "", mode = "", oldId = "", id = "", name = ""]) => ({
      path: nameFrom(Buffer.from(name, "latin1")),
      before: { mode: oldMode, id: oldId },
      after: { mode, id },
    }),
  );
  const isBlob = ({ mode }: { mode: string }) => Number(mode) > 0 && mode !== GITLINK;
  const sides = entries.flatMap(({ before, after }) => [before, after]).filter(isBlob);
  const blobs = await blobsOf(git, [...new Set(sides.map(({ id }) => id))]);
  function saved({ mode, id }: { mode: string; id: string }): Version {
    const bytes = blobs.get(id);
    if (!bytes) return { hash: null };
    return { hash: bytes.length > maxBytes ? UNKEPT + id : versions.add(bytes), mode: Number.parseInt(mode, 8) };
  }
  const changes = entries.map(({ path, before, after }) => changeBetween(path, saved(before), saved(after)));
  versions.sync();
  return changes;
}
