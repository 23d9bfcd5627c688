/** What a search needs of the files whose text is not in their bytes. */
import { openDocument } from "../documents/open.ts";
import { textOf } from "../documents/read.ts";
import { sheetText } from "../documents/workbook.ts";
import { codeOf, Refusal } from "../errors.ts";
import type { Workspace } from "../workspace/workspace.ts";

export const isDocument = (path: string) => /\.(pdf|docx|xls[xm])$/i.test(path);

const linesAt = (place: string, text: string) => text.split(/\r\n?|\n/).map((line) => ({ place, text: line }));

/**
 * Each line's `place` names the file, and the page or sheet, as a citation would. `complete` is false for a scan, in
 * whole or in part, and for a locked or damaged file.
 */
export async function documentLines(workspace: Workspace, path: string) {
  try {
    const document = await openDocument(workspace.resolve(path, "read").absolute);
    if (document.kind === "pdf") {
      const lines = document.pages.flatMap(({ text }, at) => linesAt(`${path}, p. ${at + 1}`, text));
      return { lines, complete: !document.pages.some(({ scanned }) => scanned) };
    }
    const lines =
      document.kind === "workbook"
        ? document.sheets.flatMap((sheet) => linesAt(`${path}, ${sheet.name}`, sheetText(sheet).body))
        : linesAt(path, await textOf(document));
    return { lines, complete: true };
  } catch (error) {
    if (error instanceof Refusal || codeOf(error)) return { lines: [], complete: false };
    throw error;
  }
}
