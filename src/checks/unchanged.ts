import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { z } from "zod";
import { fileSize } from "../documents/bytes.ts";
import { codeOf, Refusal } from "../errors.ts";
import { hashStream } from "../system/hash.ts";
import { counted } from "../text/amounts.ts";
import { isAtOrUnder } from "../text/file-names.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { CheckKind } from "./check.ts";
import { nonBlank } from "./fields.ts";
import { fail, listed, pass } from "./result.ts";

const MAX_FILES = 100_000;
const UNREADABLE = "unreadable";

/** What running tests or opening a folder leaves behind. */
const CACHE = /(?:^|\/)(__pycache__|\.(?:pytest|mypy|ruff)_cache|\.hypothesis|\.DS_Store|Thumbs\.db)(?:\/|$)/;

/** A file that cannot be read gets the reason for a hash, so that becoming unreadable counts as a change. */
async function hashOf(workspace: Workspace, path: string): Promise<string> {
  try {
    const { absolute } = workspace.resolve(path, "read");
    await fileSize(absolute);
    return await hashStream(createReadStream(absolute));
  } catch (error) {
    if (error instanceof Refusal || codeOf(error)) return UNREADABLE;
    throw error;
  }
}

/** The SHA-256 of each file that a path, folder or glob matches, by relative path. */
export async function hashMatches(workspace: Workspace, pattern: string): Promise<Record<string, string>> {
  const { paths, more } = await workspace.list(pattern, MAX_FILES);
  if (more) throw new Refusal(`${pattern} matches more than ${MAX_FILES} files. Name a smaller part of it.`);
  const hashes: [string, string][] = [];
  for (const path of paths) {
    const cache = CACHE.exec(path)?.[1];
    if (!cache || pattern.includes(cache)) hashes.push([path, await hashOf(workspace, path)]);
  }
  return Object.fromEntries(hashes);
}

/** Whether the file begins with whole lines that have this hash. The last may have had no line break then. */
async function beginsWith(workspace: Workspace, path: string, earlier: string | undefined): Promise<boolean> {
  const hash = createHash("sha256");
  const matches = () => hash.copy().digest("hex") === earlier;
  if (matches()) return true;
  for await (const chunk of createReadStream(workspace.resolve(path, "read").absolute, "latin1")) {
    for (const piece of chunk.split(/([\r\n])/)) {
      const lineBreak = piece === "\r" || piece === "\n";
      if (lineBreak && matches()) return true;
      hash.update(piece, "latin1");
      if (lineBreak && matches()) return true;
    }
  }
  return false;
}

const fields = z.strictObject({
  path: nonBlank,
  allow_new: z.boolean().optional(),
  allow_append: z.boolean().optional(),
});

function exceptions({ allow_new, allow_append }: z.infer<typeof fields>): string {
  const allowed = [allow_new && "new files", allow_append && "appended lines"].filter(Boolean);
  return allowed.length > 0 ? ` (apart from ${allowed.join(" and ")})` : "";
}

export const unchangedCheck: CheckKind<z.infer<typeof fields>> = {
  kind: "unchanged",
  fields,
  usage:
    "unchanged {path, allow_new?, allow_append?}: an existing file, folder or glob is as at the start of the run; " +
    "a new file or appended lines fail it unless allowed",
  baseline: hashMatches,
  forbidsWriting: ({ path, allow_new, allow_append }, written) =>
    !allow_new && !allow_append && isAtOrUnder(path, written),
  describe: (check) => `${check.path} is as at the start of the run${exceptions(check)}`,
  async run(check, context) {
    const { path, allow_new, allow_append } = check;
    const before = new Map(Object.entries(context.hashesAtStart(path)));
    const now = new Map(Object.entries(await hashMatches(context.workspace, path)));
    if (before.size + now.size === 0) {
      return fail(`${path} matched no file at the start of the run and matches none now. The check's path is wrong.`);
    }
    if (allow_new && before.size === 0) {
      return fail(`${path} matched no file at the start of the run, so it guards nothing. The check's path is wrong.`);
    }
    const changed: string[] = [];
    for (const [file, hash] of now) {
      if (!before.has(file) || before.get(file) === hash) continue;
      const grown =
        allow_append && hash !== UNREADABLE && (await beginsWith(context.workspace, file, before.get(file)));
      if (!grown) changed.push(file);
    }
    const differences = Object.entries({
      changed,
      removed: [...before.keys()].filter((file) => !now.has(file)),
      added: allow_new ? [] : [...now.keys()].filter((file) => !before.has(file)),
    }).flatMap(([how, files]) => (files.length > 0 ? `${how}: ${listed(files)}` : []));
    if (differences.length === 0) return pass(`${counted(before.size, "file")} unchanged${exceptions(check)}`);
    return fail(
      `${path} must be as at the start of the run${exceptions(check)}, but these were ${differences.join("; ")}.`,
    );
  },
};
