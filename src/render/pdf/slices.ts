/** Turns blocks of content into slices that can be drawn. Sizes are in points. */

import { sum } from "../../text/amounts.ts";
import type { Chart } from "../charts/chart.ts";
import { chartShapes } from "../charts/shapes.ts";
import { COLORS } from "../colors.ts";
import { TOO_WIDE, tableLayout } from "../columns.ts";
import {
  type Block,
  type Content,
  fitted,
  plainText,
  type Run,
  type Supplies,
  staysWithNextRow,
  type Table,
} from "../content.ts";
import { runsRightToLeft } from "../direction.ts";
import type { TextStyle, Typesetter } from "./lines.ts";
import type { Slice } from "./pages.ts";

const BODY = 10.5;
const LEADING = 1.42;
const HEADINGS = [15.5, 12.5, 11, BODY, BODY, BODY];

/** The part of the page's width that a block is set in. */
interface Column {
  x: number;
  width: number;
  color?: string;
}

interface Setting extends TextStyle {
  before: number;
  align?: "start" | "center" | "end";
  keepsWithNext?: boolean;
}

export class Slicer {
  readonly #pdf: PDFKit.PDFDocument;
  readonly #type: Typesetter;
  readonly #content: Content;
  readonly #supplies: Supplies;

  constructor(pdf: PDFKit.PDFDocument, type: Typesetter, content: Content, supplies: Supplies) {
    this.#pdf = pdf;
    this.#type = type;
    this.#content = content;
    this.#supplies = supplies;
  }

  /** A slice for each line. The first two stay together, and so do the last two. */
  text(runs: Run[], { x, width, color }: Column, setting: Setting): Slice[] {
    const rightToLeft = !setting.code && runsRightToLeft(runs, this.#content.rightToLeft);
    const lines = this.#type.lines(runs, { color, ...setting, rightToLeft }, width);
    const share = setting.align === "center" ? 0.5 : Number((setting.align === "end") !== rightToLeft);
    const height = setting.size * (setting.size > 14 ? 1.25 : LEADING);
    return lines.map((line, at) => ({
      height,
      before: at === 0 ? setting.before : 0,
      keepsWithNext: setting.keepsWithNext || (at < lines.length - 1 && (at === 0 || at === lines.length - 2)),
      notes: line.notes,
      draw: (top) => line.draw(x + (width - line.width) * share, top + height / 2 + setting.size * 0.34),
    }));
  }

  /** Text set in from the side where lines start, with `label` hanging beside its first line. */
  labelled(label: string, column: Column, indent: number, size: number, slicesIn: (inner: Column) => Slice[]): Slice[] {
    const { inner, edge } = this.#setIn(column, indent);
    const [mark] = this.text(
      [{ text: label }],
      { ...column, x: edge + (this.#content.rightToLeft ? 5 : 0), width: indent - 5 },
      { size, before: 0, align: "end" },
    );
    const slices = slicesIn(inner);
    return slices.length === 0 && mark
      ? [mark]
      : slices.map((slice, at) => (at === 0 ? behind(slice, (top) => mark?.draw(top)) : slice));
  }

  #setIn(column: Column, indent: number): { inner: Column; edge: number } {
    const width = Math.max(60, column.width - indent);
    if (this.#content.rightToLeft) return { inner: { ...column, width }, edge: column.x + width };
    return { inner: { ...column, x: column.x + column.width - width, width }, edge: column.x };
  }

  #box(x: number, y: number, width: number, height: number, color: string): void {
    this.#pdf.rect(x, y, width, height).fill(`#${color}`);
  }

  blocks(blocks: Block[], column: Column, gap = 7): Slice[] {
    return blocks.flatMap((block, at) =>
      this.#block(block, column, ["table", "chart", "picture", "code"].includes(blocks[at - 1]?.kind ?? "") ? 12 : gap),
    );
  }

  #block(block: Block, column: Column, before: number): Slice[] {
    const { x, width } = column;
    const caption = { size: 9, bold: true, color: COLORS.muted, before: 6 };
    switch (block.kind) {
      case "heading":
        return this.#heading(block.runs, block.level, column);
      case "paragraph":
        return this.text(block.runs, column, {
          size: BODY,
          before,
          keepsWithNext: /[:：]$/.test(plainText(block.runs)),
        });
      case "caption":
        return this.text(block.runs, column, { ...caption, before: 12, keepsWithNext: true });
      case "list": {
        const indent = block.start === undefined ? 18 : 16 + 6 * String(block.start + block.items.length).length;
        const label = (at: number) => (block.start === undefined ? "•" : `${block.start + at}.`);
        return block.items.flatMap((item, at) =>
          this.labelled(label(at), column, indent, BODY, (inner) =>
            this.blocks(item, inner, at === 0 ? Math.min(before, 6) : 3.5),
          ),
        );
      }
      case "quote": {
        const { inner, edge } = this.#setIn({ ...column, color: COLORS.muted }, 16);
        return this.blocks(block.blocks, inner).map((slice) =>
          behind(slice, (top) => this.#box(edge + 6, top, 2.2, slice.height + 0.3, COLORS.rule)),
        );
      }
      case "code": {
        const margin = (space: number): Slice => ({
          height: 5,
          before: space,
          keepsWithNext: space > 0,
          draw: () => {},
        });
        const lines = this.text(
          [{ text: block.text }],
          { x: x + 7, width: width - 14 },
          { size: 8.5, code: true, before: 0 },
        );
        return [margin(before), ...lines, margin(0)].map((slice) =>
          behind(slice, (top) => this.#box(x, top, width, slice.height + 0.3, COLORS.tint)),
        );
      }
      case "table":
        return this.#table(block, column);
      case "picture": {
        const size = fitted(block.picture, { width, height: this.#content.paper.height * 0.62 });
        const draw = (top: number) =>
          this.#pdf.image(Buffer.from(block.picture.bytes), x + (width - size.width) / 2, top, size);
        const below = block.caption
          ? this.text([{ text: block.caption }], column, { ...caption, align: "center" })
          : [];
        return [{ height: size.height, before: 12, keepsWithNext: below.length > 0, draw }, ...below];
      }
      case "chart":
        return [this.#chart(block.chart, column)];
      case "rule":
        return [{ height: 6, before: 12, draw: (top) => this.#box(x, top, width, 0.6, COLORS.rule) }];
      default:
        return block.kind === "break" ? [{ height: 0, startsPage: true, keepsWithNext: true, draw: () => {} }] : [];
    }
  }

  /** The top headings are the file's bookmarks too. */
  #heading(runs: Run[], level: number, column: Column): Slice[] {
    const slices = this.text(runs, column, {
      size: HEADINGS[level - 1] ?? BODY,
      bold: true,
      color: COLORS.heading,
      before: level === 1 ? 20 : 14,
      keepsWithNext: true,
    });
    return slices.map((slice, at) =>
      at === 0 && level === 1 ? behind(slice, () => this.#pdf.outline.addItem(plainText(runs))) : slice,
    );
  }

  #chart(chart: Chart, { x, width }: Column): Slice {
    const height = Math.min(width * 0.52, 260);
    const draw = (top: number) => {
      for (const shape of chartShapes(chart, width, height)) {
        this.#pdf.save().translate(x, top);
        if ("text" in shape) {
          const runs = [{ text: shape.text }];
          const [line] = this.#type.lines(runs, { ...shape, rightToLeft: runsRightToLeft(runs, false) });
          this.#pdf.translate(shape.x, shape.y).rotate(shape.upright ? -90 : 0);
          line?.draw(-line.width * shape.anchor, 0);
        } else if (shape.width)
          this.#pdf.path(shape.path).lineWidth(shape.width).lineJoin("round").stroke(`#${shape.color}`);
        else
          this.#pdf
            .path(shape.path)
            .fillOpacity(shape.opacity ?? 1)
            .fill(`#${shape.color}`);
        this.#pdf.restore();
      }
    };
    return { height, before: 12, draw };
  }

  #table(table: Table, column: Column): Slice[] {
    const { widths, size, padding, tight } = tableLayout(table, column.width, [9.5, 8.5, 7.5, 6.5]);
    if (tight) this.#supplies.remark(TOO_WIDE);
    const rows = table.rows.map((row, at) => {
      const cells = row.map((runs, which) => {
        const [from, width = 0] = [sum(widths.slice(0, which)), widths[which]];
        const x = column.x + (this.#content.rightToLeft ? column.width - from - width : from) + padding;
        return this.text(
          runs,
          { x, width: width - 2 * padding },
          { size, before: 0, align: table.align[which], color: at === 0 ? "FFFFFF" : undefined },
        );
      });
      const staysOn = staysWithNextRow(at, table.rows.length);
      return this.#row(
        cells,
        column,
        at === 0 ? COLORS.heading : table.totals.has(at) ? COLORS.tint : undefined,
        staysOn,
      );
    });
    const [header = []] = rows;
    if (header[0]) header[0].before = 8;
    return [
      ...header,
      ...rows
        .slice(1)
        .flat()
        .map((slice) => ({ ...slice, header })),
    ];
  }

  /** One slice, unless the row is so long that it may have to go on over the page. */
  #row(cells: Slice[][], { x, width }: Column, ground: string | undefined, keepsWithNext: boolean): Slice[] {
    const [count, pitch, inset, most] = [
      Math.max(...cells.map(({ length }) => length)),
      cells[0]?.[0]?.height ?? 0,
      3.5,
      15,
    ];
    return Array.from({ length: Math.ceil(count / most) }, (_, part): Slice => {
      const lines = cells.map((cell) => cell.slice(part * most, (part + 1) * most));
      const [above, isLast] = [part === 0 ? inset : 0, (part + 1) * most >= count];
      const height = above + Math.min(most, count - part * most) * pitch + (isLast ? inset : 0);
      const draw = (top: number) => {
        if (ground) this.#box(x, top, width, height, ground);
        if (ground === COLORS.tint && part === 0) this.#box(x, top - 0.5, width, 0.9, COLORS.heading);
        if (isLast && ground !== COLORS.heading) this.#box(x, top + height - 0.5, width, 0.5, COLORS.rule);
        for (const cell of lines) for (const [at, line] of cell.entries()) line.draw(top + above + at * pitch);
      };
      return { height, keepsWithNext, notes: lines.flat().flatMap(({ notes = [] }) => notes), draw };
    });
  }
}

/** The slice, with something drawn first. */
function behind(slice: Slice, first: (top: number) => void): Slice {
  const draw = (top: number) => {
    first(top);
    slice.draw(top);
  };
  return { ...slice, draw };
}
