/** Text and tables on a slide. */
import type { Box } from "../../documents/slides/inheritance.ts";
import { linesTaken } from "../../documents/text-width.ts";
import { sum } from "../../text/amounts.ts";
import { tableLayout } from "../columns.ts";
import { type Block, type Content, plainText, type Run, type Table } from "../content.ts";
import { byDirection, runsRightToLeft } from "../direction.ts";
import { emu, escaped, SCHEMAS, tag } from "../office/xml.ts";
import { fill } from "./shapes.ts";

const NO_BULLET = "<a:buNone/>";
const ALIGN = { start: ["l", "r"], center: ["ctr", "ctr"], end: ["r", "l"] };

interface ParagraphStyle {
  /** In points. Without one, the layout's holds. */
  size?: number;
  color?: string;
  align?: keyof typeof ALIGN;
  attributes?: Record<string, string | number | undefined>;
  bullet?: string;
}

export class SlideText {
  readonly #content: Content;
  readonly #link: (address: string) => string;

  /** `link` gives the id by which the slide names an address. */
  constructor(content: Content, link: (address: string) => string) {
    this.#content = content;
    this.#link = link;
  }

  #run(run: Run & { level: number }, { size, color = "" }: ParagraphStyle): string {
    const { language, rightToLeft } = this.#content;
    const attributes = {
      lang: rightToLeft && run.level % 2 === 0 ? "en-US" : language,
      sz: size && Math.round(size) * 100,
      b: run.bold ? 1 : undefined,
      i: run.italic ? 1 : undefined,
      strike: run.struck ? "sngStrike" : undefined,
      baseline: run.raised ? 30_000 : run.lowered ? -25_000 : undefined,
    };
    const properties = tag(
      "a:rPr",
      attributes,
      color +
        (run.code ? '<a:latin typeface="Consolas"/>' : "") +
        (run.link ? `<a:hlinkClick r:id="${this.#link(run.link)}"/>` : ""),
    );
    // A slide has no footnotes, so a mark in brackets leads to the line at its foot.
    return (run.note ? `[${run.text}]` : run.text)
      .split("\n")
      .map((line) => line && `<a:r>${properties}<a:t>${escaped(line)}</a:t></a:r>`)
      .join(`<a:br>${properties}</a:br>`);
  }

  paragraph(runs: Run[], style: ParagraphStyle = {}): string {
    const rightToLeft = runsRightToLeft(runs, this.#content.rightToLeft);
    const align = style.align ?? (rightToLeft ? "start" : undefined);
    const attributes = {
      ...style.attributes,
      algn: align && ALIGN[align][Number(rightToLeft)],
      rtl: Number(rightToLeft),
    };
    const end = tag("a:endParaRPr", { sz: style.size && Math.round(style.size) * 100 });
    return `<a:p>${tag("a:pPr", attributes, style.bullet)}${byDirection(runs, rightToLeft)
      .map((run) => this.#run(run, style))
      .join("")}${end}</a:p>`;
  }

  /** `sizeAt` gives the size of each level of a list. `bulleted` says that the layout has bullets of its own. */
  blocks(blocks: Block[], sizeAt: (depth: number) => number | undefined, bulleted: boolean, depth = 0): string {
    const plain = (runs: Run[], indent = 22 * depth) =>
      this.paragraph(runs, {
        size: sizeAt(Math.max(0, depth - 1)),
        attributes: { marL: emu(indent), indent: 0 },
        bullet: NO_BULLET,
      });
    const written = blocks.map((block) => {
      if (block.kind === "paragraph") return plain(block.runs);
      if (block.kind === "heading" || block.kind === "caption")
        return plain(block.runs.map((run) => ({ ...run, bold: true })));
      if (block.kind === "code")
        return this.paragraph([{ text: block.text, code: true }], {
          size: Math.min(16, sizeAt(2) ?? 16),
          attributes: { marL: 0, indent: 0 },
          bullet: NO_BULLET,
        });
      if (block.kind === "quote") {
        return block.blocks
          .map((each) =>
            "runs" in each
              ? plain(
                  each.runs.map((run) => ({ ...run, italic: true })),
                  30,
                )
              : this.blocks([each], sizeAt, bulleted, depth),
          )
          .join("");
      }
      if (block.kind !== "list") return "";
      const numbered =
        block.start !== undefined &&
        `<a:buFont typeface="+mj-lt"/>${tag("a:buAutoNum", { type: "arabicPeriod", startAt: block.start > 1 ? block.start : undefined })}`;
      const bullet = numbered || (bulleted ? "" : '<a:buFont typeface="Arial"/><a:buChar char="•"/>');
      const hang = numbered ? 30 : 22;
      const attributes = {
        ...(bullet && { marL: emu(22 * depth + hang), indent: -emu(hang) }),
        lvl: Math.min(4, depth) || undefined,
      };
      const items = block.items.map((item) => {
        const [first, ...rest] = item;
        const isText = first?.kind === "paragraph";
        return (
          this.paragraph(isText ? first.runs : [], { size: sizeAt(depth), attributes, bullet }) +
          this.blocks(isText ? rest : item, sizeAt, bulleted, depth + 1)
        );
      });
      return items.join("");
    });
    return written.join("");
  }

  /** In the largest type at which it fits the box, or else in the smallest that can be read. */
  table(written: Table, box: Box): { graphic: string; height: number } {
    // Not every program follows a table's own switch for running from right to left, so the columns are turned here.
    const turned = { rows: written.rows.map((row) => row.toReversed()), align: written.align.toReversed() };
    const table = { ...written, ...(this.#content.rightToLeft && turned) };
    const tried = [18, 16, 14, 12, 11].map((wanted) => {
      const { widths, size, padding, tight } = tableLayout(table, box.width, [wanted]);
      const lines = table.rows.map((row) =>
        Math.max(...row.map((runs, at) => linesTaken(plainText(runs), size, (widths[at] ?? 0) - 2 * padding))),
      );
      const least = lines.map((count) => count * size * 1.2 + size * 0.8);
      // A short table spreads out a little.
      const spare = Math.max(0, Math.min(size * 0.7, (box.height - 1 - sum(least)) / least.length));
      const heights = least.map((each) => each + spare);
      return { widths, size, padding, tight, heights, height: sum(heights) };
    });
    const { widths, size, padding, heights, height } =
      tried.find((each) => !each.tight && each.height <= box.height) ?? (tried.at(-1) as (typeof tried)[number]);
    const line = (side: string, color?: string) => tag(`a:ln${side}`, { w: color ? 9525 : 0 }, color ?? "<a:noFill/>");
    const rows = table.rows.map((row, at) => {
      const ruleAbove = (which: number) =>
        table.totals.has(which) ? fill("accent1") : fill("bg1", '<a:lumMod val="80000"/>');
      const ground =
        at === 0 ? fill("tx2") : table.totals.has(at) ? fill("accent1", '<a:alpha val="10000"/>') : "<a:noFill/>";
      const cells = row.map((runs, column) => {
        const text = this.paragraph(runs, { size, color: fill(at === 0 ? "bg1" : "tx1"), align: table.align[column] });
        const margins = {
          marL: emu(padding),
          marR: emu(padding),
          marT: emu(size * 0.3),
          marB: emu(size * 0.3),
          anchor: "ctr",
        };
        return `<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>${text}</a:txBody>${tag("a:tcPr", margins, line("L") + line("R") + line("T", ruleAbove(at)) + line("B", ruleAbove(at + 1)) + ground)}</a:tc>`;
      });
      return tag("a:tr", { h: emu(heights[at] ?? 0) }, cells.join(""));
    });
    const grid = widths.map((width) => tag("a:gridCol", { w: emu(width) })).join("");
    const xml = `<a:tbl><a:tblPr firstRow="1"/><a:tblGrid>${grid}</a:tblGrid>${rows.join("")}</a:tbl>`;
    return {
      graphic: `<a:graphic><a:graphicData uri="${SCHEMAS}/drawingml/2006/table">${xml}</a:graphicData></a:graphic>`,
      height,
    };
  }
}
