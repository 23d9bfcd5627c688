import { existsSync } from "node:fs";
import { posix } from "node:path";
import { openDocument } from "../../documents/open.ts";
import { PAGE_BREAK, textOf } from "../../documents/read.ts";
import type { Sheet } from "../../documents/workbook.ts";
import { Refusal, unlessRefused } from "../../errors.ts";
import type { CheckContext } from "../check.ts";
import { readDelimited } from "../delimited.ts";
import { readIn } from "../files.ts";
import { listed } from "../result.ts";

export type Source = { name: string; text: string; madeByThisRun?: boolean } & (
  | { kind: "pages"; pages: { text: string; scanned: boolean }[]; unit?: "slide" }
  | { kind: "sheets"; sheets: Sheet[]; delimited: boolean }
  | { kind: "lines" | "whole" }
);

function fetched(url: string, context: CheckContext): Source {
  const bare = url.replace(/#.*/, "");
  const spellings = [url, bare, bare.endsWith("/") ? bare.slice(0, -1) : `${bare}/`];
  const text = spellings.map((each) => context.fetchedText(each)).find((each) => each !== undefined);
  if (text === undefined) throw new Refusal(`${url} was not fetched in this run. Fetch it, or do not cite it.`);
  const pages = text.split(PAGE_BREAK);
  if (pages.length === 1) return { kind: "whole", name: url, text };
  return { kind: "pages", name: url, text, pages: pages.map((page) => ({ text: page, scanned: false })) };
}

/** A name may be relative to the workspace or to the citing file, or be the end of just one file's path. */
function pathOf(name: string, citing: string, files: string[], context: CheckContext): string {
  const exists = (path: string) => unlessRefused(() => existsSync(context.workspace.resolve(path, "read").absolute));
  const direct = [name, posix.join(posix.dirname(citing), name)].find(exists);
  const matches = direct
    ? [direct]
    : files.filter((file) => `/${file}`.toLowerCase().endsWith(`/${name.toLowerCase()}`));
  if (matches.length > 1) throw new Refusal(`${name} could be ${listed(matches, 4, " or ")}. Cite its full path.`);
  const { relative } = context.workspace.resolve(matches[0] ?? name, "read");
  if (relative === context.workspace.resolve(citing, "read").relative)
    throw new Refusal(`${citing} cannot cite itself.`);
  return relative;
}

export async function openSource(
  name: string,
  citing: string,
  files: string[],
  context: CheckContext,
): Promise<Source> {
  if (/^https?:/i.test(name)) return fetched(name, context);
  const path = pathOf(name, citing, files, context);
  return { ...(await fromFile(path, context)), madeByThisRun: context.madeByThisRun(path) };
}

function fromFile(path: string, context: CheckContext): Promise<Source> {
  return readIn(context, path, async (absolute): Promise<Source> => {
    const document = await openDocument(absolute);
    if (document.kind === "image") return { kind: "pages", name: path, text: "", pages: [{ text: "", scanned: true }] };
    if (document.kind === "pdf") {
      const { pages } = document;
      return { kind: "pages", name: path, text: pages.map(({ text }) => text).join("\n"), pages };
    }
    if (document.kind === "slides") {
      const pages = document.slides.map(({ text }) => ({ text, scanned: false }));
      return { kind: "pages", name: path, text: pages.map(({ text }) => text).join("\n"), pages, unit: "slide" };
    }
    const ofSheets = (sheets: Sheet[], delimited: boolean): Source => {
      const text = sheets.map((sheet) => `${sheet.name}\n${wholeSheet(sheet)}`).join("\n");
      return { kind: "sheets", name: path, text, sheets, delimited };
    };
    if (document.kind === "workbook") return ofSheets(document.sheets, false);
    const text = await textOf(document);
    if (!/\.[ct]sv$/i.test(path)) return { kind: document.kind === "text" ? "lines" : "whole", name: path, text };
    const rows = (await readDelimited(text)).map(({ cells, line }) => ({
      number: line,
      cells: new Map(cells.entries()),
    }));
    return ofSheets([{ name: "", rows }], true);
  });
}

export const rowsText = (rows: Sheet["rows"]) => rows.map(({ cells }) => [...cells.values()].join("\t")).join("\n");

export const wholeSheet = ({ rows, comments = [], extras = [] }: Sheet) =>
  [rowsText(rows), ...comments.map(({ text }) => text), ...extras].join("\n");
