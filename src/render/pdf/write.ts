/** Makes a PDF whose text can be selected and searched, with the fonts that it uses embedded. */
import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import { Refusal } from "../../errors.ts";
import { firstFew } from "../../text/amounts.ts";
import { COLORS } from "../colors.ts";
import { type Content, type Supplies, withTitle } from "../content.ts";
import { Typesetter } from "./lines.ts";
import { heightOf, NOTES_GAP, paginate } from "./pages.ts";
import { Slicer } from "./slices.ts";

const MARGIN = 65;

/** A document without some of its letters says something else. One without an emoji does not. */
function reportMissing(missing: string[], supplies: Supplies): void {
  const letters = missing.filter((character) => /[\p{L}\p{N}\p{Sc}\p{Sm}]/u.test(character));
  if (letters.length > 0) {
    throw new Refusal(
      `No font on this machine has ${firstFew(letters, 8)}, so the PDF cannot show them. Make a DOCX or HTML file, or ask the user to install a font (on Debian or Ubuntu: fonts-noto-core and fonts-noto-cjk).`,
    );
  }
  if (missing.length > 0)
    supplies.remark(`No font here can draw ${firstFew(missing, 8)}, so they are left out. Use words instead.`);
}

export async function writePdf(written: Content, supplies: Supplies): Promise<Uint8Array> {
  const content = withTitle(written);
  const { title, byline, author, paper, language, rightToLeft } = content;
  const info = { Creator: "Milepost", ...(title && { Title: title }), ...(author && { Author: author }) };
  const pdf = new PDFDocument({
    size: [paper.width, paper.height],
    margin: 0,
    autoFirstPage: false,
    lang: language,
    info,
  });
  const type = new Typesetter(pdf, language);
  const slicer = new Slicer(pdf, type, content, supplies);
  const column = { x: MARGIN, width: paper.width - 2 * MARGIN };
  const small = { size: 8, color: COLORS.muted, before: 1.5 };
  const slices = [
    ...(title
      ? slicer.text([{ text: title }], column, { size: 24, bold: true, color: COLORS.heading, before: 0 })
      : []),
    ...byline.flatMap((text) => slicer.text([{ text }], column, { size: 12, color: COLORS.muted, before: 3 })),
    ...slicer.blocks(content.blocks, column),
  ];
  const noteSlices = (note: number) =>
    slicer.labelled(`${note}.`, { ...column, color: COLORS.muted }, 21, small.size, (inner) =>
      slicer.text(content.notes[note - 1] ?? [], inner, small),
    );
  const pages = paginate(slices, noteSlices, paper.height - 2 * MARGIN);
  for (const [at, { body, notes }] of pages.entries()) {
    pdf.addPage();
    for (const { slice, top } of body) slice.draw(MARGIN + top);
    const foot = paper.height - MARGIN - heightOf(notes);
    if (notes.length > 0)
      pdf
        .rect(MARGIN + (rightToLeft ? column.width - 120 : 0), foot - NOTES_GAP / 3, 120, 0.5)
        .fill(`#${COLORS.muted}`);
    for (const [line, slice] of notes.entries()) slice.draw(foot + heightOf(notes.slice(0, line + 1)) - slice.height);
    if (pages.length > 1)
      slicer
        .text([{ text: String(at + 1) }], column, { ...small, size: 9, align: "center" })[0]
        ?.draw(paper.height - MARGIN / 1.5);
  }
  reportMissing([...type.missing], supplies);
  pdf.end();
  return buffer(pdf);
}
