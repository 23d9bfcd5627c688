/** OpenDocument text, spreadsheets and presentations. */
import { Refusal } from "../../errors.ts";
import type { Document, Slide } from "../document.ts";
import type { Package } from "../package.ts";
import { type Block, blocksText, inOneLine } from "../prose.ts";
import { child, childrenOf, type Element, findAll } from "../xml.ts";
import { readOdfSheet } from "./sheets.ts";
import { OdfText } from "./text.ts";

function margins(file: Package, reader: OdfText): Block[] {
  const texts = findAll(file.xml("styles.xml"), "master-page")
    .flatMap(({ children }) => children)
    .flatMap((each) => {
      const margin = /^(header|footer)/.exec(each.name)?.[1];
      const text = margin ? inOneLine(reader.blocks(each)) : "";
      return /\p{L}/u.test(text) ? `(Page ${margin}: ${text})` : [];
    });
  return [...new Set(texts)].map((text) => ({ text }));
}

function slideOf(page: Element, reader: OdfText): Slide {
  const blocks = page.children.flatMap((shape) => {
    const own = reader.block(shape);
    return shape.attributes.class === "title" && own.length > 0 ? { text: `## ${inOneLine(own)}` } : own;
  });
  const notes = inOneLine(reader.blocks(child(page, "notes")));
  const hidden = reader.property(page.attributes["style-name"], "visibility") === "hidden";
  return { text: blocksText([...blocks, { text: notes && `(Notes: ${notes})` }]), hidden, overflows: [] };
}

export function readOpenDocument(file: Package): Document {
  if (file.text("META-INF/manifest.xml")?.includes("encryption-data")) {
    throw new Refusal("The file is locked with a password. It needs a copy saved without one.");
  }
  const reader = new OdfText(file);
  const body = child(file.required("content.xml"), "body");
  const [book, deck] = [child(body, "spreadsheet"), child(body, "presentation") ?? child(body, "drawing")];
  if (book)
    return {
      kind: "workbook",
      format: "ods",
      sheets: childrenOf(book, "table").map((table) => readOdfSheet(table, reader)),
      names: new Map(),
    };
  if (deck)
    return { kind: "slides", format: "odp", slides: childrenOf(deck, "page").map((page) => slideOf(page, reader)) };
  const changes = findAll(body, "changed-region").length > 0 ? "(Tracked changes are shown as if accepted.)" : "";
  return {
    kind: "prose",
    format: "odt",
    text: blocksText([...reader.blocks(body), ...reader.notes, ...margins(file, reader), { text: changes }]),
  };
}
