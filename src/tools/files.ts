import { posix } from "node:path";
import { Refusal } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { nearNames } from "../workspace/near-names.ts";
import type { Workspace, WorkspacePath } from "../workspace/workspace.ts";

/** Room for the line that says how to go on, within a call's limit on output. */
const FOOTER_CHARS = 120;

export function pageSize(maxOutputChars: number): number {
  return Math.max(FOOTER_CHARS, maxOutputChars - FOOTER_CHARS);
}

export function withPageFooter(text: string, page: number, pages: number): string {
  if (pages === 1) return text;
  const next = page < pages ? `Call again with page: ${page + 1} for more.` : "This is the end.";
  return `${text}\n[Part ${page} of ${pages}. ${next}]`;
}

/** Says that a file is missing, and names files that may have been meant. */
export async function missingFile(workspace: Workspace, path: WorkspacePath): Promise<Refusal> {
  const alike = await nearNames(workspace, path.relative);
  const hint = alike.length > 0 ? `Did you mean ${alike.join(" or ")}?` : "list_files shows what does.";
  return new Refusal(`${path.relative} does not exist. ${hint}`);
}

/** Makes a glob's extension match in any case: `*.pdf` is meant to find `SCAN.PDF` too. Other paths stay as they are. */
export function withAnyCaseExtension(workspace: Workspace, asked: string): string {
  if (!/[*?]/.test(asked) || entryAt(workspace.resolve(asked, "read").absolute)) return asked;
  return asked.replace(/(?<=[^/])\.(\w+|\{[\w,]+\})$/, (extension) =>
    extension.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`),
  );
}

/** A path where a file can be written. */
export function writableFile(workspace: Workspace, asked: string): WorkspacePath {
  const path = workspace.resolve(asked, "write");
  const entry = entryAt(path.absolute);
  if (entry?.isDirectory() || asked.endsWith("/")) throw new Refusal(`${asked} is a folder. Name a file in it.`);
  if (entry && (entry.mode & 0o222) === 0) throw new Refusal(`${asked} is marked read-only. Write another file.`);
  for (let above = posix.dirname(path.absolute); above !== posix.dirname(above); above = posix.dirname(above)) {
    if (entryAt(above)?.isFile()) {
      throw new Refusal(`${posix.basename(above)} is a file, so it cannot hold ${asked}. Use another folder.`);
    }
  }
  return path;
}

/** `text` with the line ends that most lines of `file` have. */
export function withLineEndsOf(file: string, text: string): string {
  const lines = file.split("\n").length - 1;
  if (lines === 0) return file.split("\r").length > 2 ? text.replace(/\r?\n/g, "\r") : text;
  const windowsLines = file.split("\r\n").length - 1;
  return text.replace(/\r?\n/g, windowsLines * 2 > lines ? "\r\n" : "\n");
}
