/** Makes a DOCX file, with real styles, lists, footnotes and charts, so that it can be worked on in Word. */
import { chartDescription } from "../charts/chart.ts";
import { COLORS } from "../colors.ts";
import { TOO_WIDE, tableLayout } from "../columns.ts";
import {
  type Block,
  type Content,
  fitted,
  type Picture,
  type Run,
  type Supplies,
  staysWithNextRow,
  type Table,
  withTitle,
} from "../content.ts";
import { byDirection, runsRightToLeft } from "../direction.ts";
import { emu, escaped, NAMESPACES, SCHEMAS, tag } from "../office/xml.ts";
import { addChartWithData } from "../sheets/write.ts";
import { type Base, MAIN, wordBase } from "./base.ts";
import { indentAt, Lists } from "./lists.ts";
import { BOLD, border, ITALIC, type StyleName, shading, size, spacing, w } from "./styles.ts";

const NOTES = "word/footnotes.xml";
const ALL_NAMESPACES = [NAMESPACES.w, NAMESPACES.r, NAMESPACES.wp, NAMESPACES.a, NAMESPACES.pic].join(" ");
const ALIGN = { start: "", center: w("jc", "center"), end: w("jc", "right") };

/** How a paragraph is set. The format fixes the order of its properties, so each has its own field. */
interface Setting {
  style?: StyleName;
  keepsWithNext?: boolean;
  /** Its numbering or its border. */
  lead?: string;
  /** Its spacing, its indent and then its alignment. */
  place?: string;
  /** The colour and size of its runs. */
  look?: string;
  /** How many lists it lies in. */
  depth?: number;
}

class WordWriter {
  readonly #content: Content;
  readonly #base: Base;
  readonly #supplies: Supplies;
  readonly #lists = new Lists();
  /** The footnotes, in the order of their marks. */
  readonly #notes: number[] = [];
  #part = MAIN;
  #drawings = 0;

  constructor(content: Content, base: Base, supplies: Supplies) {
    this.#content = content;
    this.#base = base;
    this.#supplies = supplies;
  }

  write(): Uint8Array {
    const { title, byline, blocks } = this.#content;
    const { parts, section } = this.#base;
    const head = [
      title ? this.#paragraph([{ text: title }], { style: "Title" }) : "",
      ...byline.map((text) => this.#paragraph([{ text }], { style: "Subtitle" })),
    ];
    const body = head.join("") + this.#blocks(blocks, {});
    parts.add(
      MAIN,
      `<w:document ${ALL_NAMESPACES}><w:body>${body}${section}</w:body></w:document>`,
      "wordprocessingml.document.main+xml",
    );
    parts.relate(MAIN, "footnotes", parts.add(NOTES, this.#footnotes(), "wordprocessingml.footnotes+xml"));
    this.#lists.save(parts);
    return parts.save(MAIN, this.#content);
  }

  #footnotes(): string {
    this.#part = NOTES;
    const lines = ["separator", "continuationSeparator"].map((type, at) =>
      tag(
        "w:footnote",
        { "w:type": type, "w:id": at - 1 },
        `<w:p><w:pPr>${spacing(0, 0, 1)}</w:pPr><w:r>${w(type)}</w:r></w:p>`,
      ),
    );
    const mark = `<w:r><w:rPr>${w("rStyle", this.#base.idOf("footnote reference"))}</w:rPr>${w("footnoteRef")}</w:r>`;
    const notes = this.#notes.map((note, at) => {
      const paragraph = this.#paragraph([{ text: " " }, ...(this.#content.notes[note - 1] ?? [])], {
        style: "footnote text",
      });
      return tag("w:footnote", { "w:id": at + 1 }, paragraph.replace("</w:pPr>", `</w:pPr>${mark}`));
    });
    return `<w:footnotes ${ALL_NAMESPACES}>${lines.join("")}${notes.join("")}</w:footnotes>`;
  }

  /** A note that is cited again gets a cross-reference to its first mark, as Word's own command makes. */
  #noteMark(note: number, look: string): string {
    const properties = `<w:rPr>${w("rStyle", this.#base.idOf("footnote reference"))}${look}</w:rPr>`;
    const earlier = this.#notes.indexOf(note) + 1;
    if (earlier > 0 || this.#part === NOTES)
      return `<w:fldSimple w:instr=" NOTEREF _Ref${note} \\h "><w:r>${properties}<w:t>${earlier || note}</w:t></w:r></w:fldSimple>`;
    const mark = `<w:r>${properties}<w:footnoteReference w:id="${this.#notes.push(note)}"/></w:r>`;
    return `<w:bookmarkStart w:id="${note}" w:name="_Ref${note}"/>${mark}<w:bookmarkEnd w:id="${note}"/>`;
  }

  #run(run: Run & { level: number }, look: string): string {
    if (run.note) return this.#noteMark(run.note, look);
    const style = run.link ? "Hyperlink" : run.code && "Verbatim Char";
    const properties = [
      style && w("rStyle", this.#base.idOf(style)),
      run.bold && BOLD,
      run.italic && ITALIC,
      run.struck && w("strike"),
      look,
      (run.raised || run.lowered) && w("vertAlign", run.raised ? "superscript" : "subscript"),
      run.level % 2 === 1 && w("rtl"),
    ];
    const text = run.text
      .split("\n")
      .map((line) => `<w:t xml:space="preserve">${escaped(line)}</w:t>`)
      .join("<w:br/>");
    const xml = `<w:r><w:rPr>${properties.filter(Boolean).join("")}</w:rPr>${text}</w:r>`;
    return run.link
      ? `<w:hyperlink r:id="${this.#base.parts.relate(this.#part, "hyperlink", run.link, true)}">${xml}</w:hyperlink>`
      : xml;
  }

  #paragraph(runs: Run[], { style, keepsWithNext, lead = "", place = "", look = "" }: Setting, drawing = ""): string {
    const rightToLeft = style !== "Source Code" && runsRightToLeft(runs, this.#content.rightToLeft);
    const properties = [
      style && w("pStyle", this.#base.idOf(style)),
      keepsWithNext && w("keepNext"),
      lead,
      rightToLeft && w("bidi"),
      place,
    ];
    return `<w:p><w:pPr>${properties.filter(Boolean).join("")}</w:pPr>${byDirection(runs, rightToLeft)
      .map((run) => this.#run(run, look))
      .join("")}${drawing}</w:p>`;
  }

  #blocks(blocks: Block[], setting: Setting): string {
    return blocks.map((block, at) => this.#block(block, setting, blocks[at + 1])).join("");
  }

  #block(block: Block, setting: Setting, next: Block | undefined): string {
    const { width, height } = this.#base;
    switch (block.kind) {
      case "heading":
        return this.#paragraph(block.runs, { style: `heading ${block.level}` as StyleName });
      case "paragraph":
        return this.#paragraph(block.runs, {
          ...setting,
          keepsWithNext: next && /[:：]$/.test(block.runs.at(-1)?.text ?? ""),
        });
      case "caption":
        return this.#paragraph(block.runs, { style: "caption", keepsWithNext: true });
      case "quote":
        return this.#blocks(block.blocks, { style: "Quote", depth: setting.depth });
      case "code":
        return this.#paragraph([{ text: block.text }], { style: "Source Code" });
      case "list":
        return this.#list(block, Math.min(8, setting.depth ?? 0));
      case "table":
        return this.#table(block);
      case "picture":
        return this.#picture(block.picture, block.caption);
      case "chart": {
        const graphic = addChartWithData(this.#base.parts, block.chart, MAIN, 10);
        return this.#drawing(
          graphic,
          { width, height: Math.min(width * 0.52, height * 0.6) },
          chartDescription(block.chart),
          false,
        );
      }
      case "rule":
        return this.#paragraph([], { lead: `<w:pBdr>${border("bottom", 6, COLORS.rule, 1)}</w:pBdr>` });
      default:
        return block.kind === "break" ? '<w:p><w:r><w:br w:type="page"/></w:r></w:p>' : "";
    }
  }

  #list({ start, items }: Block & { kind: "list" }, depth: number): string {
    const lead = `<w:numPr>${w("ilvl", depth)}${w("numId", this.#lists.add(start, depth))}</w:numPr>`;
    const within: Setting = {
      style: "List Paragraph",
      depth: depth + 1,
      place: tag("w:ind", { "w:left": indentAt(depth) }),
    };
    const written = items.map((item, at) => {
      const [first, ...rest] = item;
      const place = depth === 0 && at === items.length - 1 && rest.length === 0 ? spacing(0, 8) : "";
      const opening = this.#paragraph(first?.kind === "paragraph" ? first.runs : [], {
        style: "List Paragraph",
        lead,
        place,
      });
      return opening + this.#blocks(first?.kind === "paragraph" ? rest : item, within);
    });
    return written.join("");
  }

  #drawing(
    graphic: string,
    { width, height }: { width: number; height: number },
    description: string,
    keepsWithNext: boolean,
  ): string {
    const id = 9000 + ++this.#drawings;
    const about = tag("wp:docPr", { id, name: `Figure ${this.#drawings}`, descr: description });
    const inline = `<wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent cx="${emu(width)}" cy="${emu(height)}"/>${about}${graphic}</wp:inline>`;
    return this.#paragraph(
      [],
      { keepsWithNext, place: spacing(6, keepsWithNext ? 0 : 10, 1) + ALIGN.center },
      `<w:r><w:drawing>${inline}</w:drawing></w:r>`,
    );
  }

  #picture(picture: Picture, caption: string): string {
    const { parts, width, height } = this.#base;
    const shown = fitted(picture, { width, height: height * 0.8 });
    const fill = `<pic:blipFill><a:blip r:embed="${parts.addPicture(MAIN, picture)}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>`;
    const shape = `<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="${emu(shown.width)}" cy="${emu(shown.height)}"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>`;
    const pic = `<pic:pic><pic:nvPicPr><pic:cNvPr id="0" name="Picture"/><pic:cNvPicPr/></pic:nvPicPr>${fill}${shape}</pic:pic>`;
    const graphic = `<a:graphic><a:graphicData uri="${SCHEMAS}/drawingml/2006/picture">${pic}</a:graphicData></a:graphic>`;
    return (
      this.#drawing(graphic, shown, picture.description, caption !== "") +
      (caption && this.#paragraph([{ text: caption }], { style: "caption", place: ALIGN.center }))
    );
  }

  #table(table: Table): string {
    const { width, accent, tableStyle } = this.#base;
    const { widths, size: points, padding, tight } = tableLayout(table, width, [10, 9, 8, 7]);
    if (tight) this.#supplies.remark(TOO_WIDE);
    const twips = (each = 0) => ({ "w:w": Math.round(each * 20), "w:type": "dxa" });
    const rows = table.rows.map((row, at) => {
      const isHeader = at === 0 && !tableStyle;
      const dress = isHeader
        ? shading(accent)
        : table.totals.has(at) && !tableStyle
          ? `<w:tcBorders>${border("top", 8, accent)}</w:tcBorders>${shading(COLORS.tint)}`
          : "";
      const keepsWithNext = staysWithNextRow(at, table.rows.length);
      const look = (isHeader ? w("color", "FFFFFF") : "") + (points < 10 ? size(points) : "");
      const cells = row.map((runs, column) => {
        const paragraph = this.#paragraph(runs, {
          style: "Table Text",
          keepsWithNext,
          place: ALIGN[table.align[column] ?? "start"],
          look,
        });
        return `<w:tc><w:tcPr>${tag("w:tcW", twips(widths[column]))}${dress}${at === 0 ? w("vAlign", "bottom") : ""}</w:tcPr>${paragraph}</w:tc>`;
      });
      const isShort = row.every((runs) => runs.reduce((sum, { text }) => sum + text.length, 0) < 600);
      return `<w:tr><w:trPr>${isShort ? w("cantSplit") : ""}${at === 0 ? w("tblHeader") : ""}</w:trPr>${cells.join("")}</w:tr>`;
    });
    const properties = [
      tableStyle && w("tblStyle", tableStyle),
      this.#content.rightToLeft && w("bidiVisual"),
      tag("w:tblW", twips(width)),
      !tableStyle &&
        `<w:tblBorders>${border("bottom", 4, COLORS.rule)}${border("insideH", 4, COLORS.rule)}</w:tblBorders>`,
      `<w:tblLayout w:type="fixed"/><w:tblCellMar>${tag("w:left", twips(padding))}${tag("w:right", twips(padding))}</w:tblCellMar>`,
      '<w:tblLook w:val="0420" w:firstRow="1" w:lastRow="0" w:firstColumn="0" w:lastColumn="0" w:noHBand="0" w:noVBand="1"/>',
    ];
    const grid = widths.map((each) => tag("w:gridCol", { "w:w": Math.round(each * 20) }));
    // A table has no space of its own below it, and two with nothing between them would join.
    const gap = '<w:p><w:pPr><w:spacing w:before="0" w:after="0" w:line="200" w:lineRule="exact"/></w:pPr></w:p>';
    return `<w:tbl><w:tblPr>${properties.filter(Boolean).join("")}</w:tblPr><w:tblGrid>${grid.join("")}</w:tblGrid>${rows.join("")}</w:tbl>${gap}`;
  }
}

export function writeWord(written: Content, supplies: Supplies, template?: Uint8Array): Uint8Array {
  const content = withTitle(written);
  return new WordWriter(content, wordBase(content, template), supplies).write();
}
