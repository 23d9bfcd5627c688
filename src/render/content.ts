/** What a Markdown file says, in the form from which every format is made. */
import type { Chart } from "./charts/chart.ts";

export interface Run {
  text: string;
  bold?: boolean;
  italic?: boolean;
  struck?: boolean;
  code?: boolean;
  raised?: boolean;
  lowered?: boolean;
  link?: string;
  /** For a footnote's mark: the note's number, from 1. */
  note?: number;
}

export interface Picture {
  bytes: Uint8Array;
  type: "png" | "jpeg";
  /** In pixels. */
  width: number;
  height: number;
  description: string;
}

export interface Table {
  kind: "table";
  /** The first row is the header. */
  rows: Run[][][];
  /** `start` and `end` are left and right, or the reverse in a text that runs from right to left. */
  align: ("start" | "center" | "end")[];
  /** The rows that are totals. */
  totals: Set<number>;
}

export type Block =
  | { kind: "heading"; level: number; runs: Run[] }
  | { kind: "paragraph" | "caption"; runs: Run[] }
  /** `start` is undefined for bullets. */
  | { kind: "list"; start: number | undefined; items: Block[][] }
  | { kind: "quote"; blocks: Block[] }
  /** A `comment` is for the speaker, and is left out of a document. */
  | { kind: "code" | "comment"; text: string }
  | Table
  | { kind: "picture"; picture: Picture; caption: string }
  | { kind: "chart"; chart: Chart }
  | { kind: "rule" | "break" };

export interface Content {
  title?: string;
  /** The lines below the title: a subtitle, the author, the date. */
  byline: string[];
  author?: string;
  language: string;
  rightToLeft: boolean;
  /** In points. */
  paper: { width: number; height: number };
  blocks: Block[];
  notes: Run[][];
}

/** What making a document needs from its surroundings. */
export interface Supplies {
  /** A file that the source names. Throws a `Refusal` if it may not be read. */
  read(path: string): Promise<Buffer>;
  /** Tells whoever asked for the document something that they should know about it. */
  remark(text: string): void;
  /** A picture or a chart that cannot be made is left out with a remark, and not refused. */
  lenient?: boolean;
}

export const plainText = (runs: Run[]): string => runs.map(({ text, note }) => (note ? "" : text)).join("");

/** For a document: a lone first-level heading at the top is its title, and the other headings move up a level. */
export function withTitle(content: Content): Content {
  const blocks = content.blocks.filter(({ kind }) => kind !== "comment");
  const [first, ...rest] = blocks;
  const levels = (some: Block[]) => some.flatMap((block) => (block.kind === "heading" ? block.level : []));
  const own =
    first?.kind === "heading" && first.level === 1 && !first.runs.some(({ note }) => note)
      ? plainText(first.runs)
      : undefined;
  const isTitle = own !== undefined && (own === content.title || (!content.title && !levels(rest).includes(1)));
  const body = isTitle ? rest : blocks;
  const shift = levels(body).reduce((least, level) => Math.min(least, level), 6) - 1;
  return {
    ...content,
    title: isTitle ? own : content.title,
    blocks: body.map((block) => (block.kind === "heading" ? { ...block, level: block.level - shift } : block)),
  };
}

/** The largest size of these proportions that fits a box, and is no larger than `most` times as given. */
export function fitted(
  { width, height }: { width: number; height: number },
  box: { width: number; height: number },
  most = 0.75,
) {
  const scale = Math.min(most, box.width / width, box.height / height);
  return { width: width * scale, height: height * scale };
}

/** A short table stays on one page, and a long one leaves no row alone at either end. */
export function staysWithNextRow(row: number, rows: number): boolean {
  return row < rows - 1 && (rows <= 12 || row < 2 || row === rows - 2);
}
