import { clip } from "../text/clip.ts";
import { mergedWith } from "../text/merged-cells.ts";
import { listNumber } from "./numbering.ts";
import { checkBox } from "./prose.ts";

const UNSEEN = new Set(["script", "style", "template", "noscript", "datalist", "annotation", "annotation-xml"]);
const COUNTING: Record<string, string> = { a: "lowerLetter", A: "upperLetter", i: "lowerRoman", I: "upperRoman" };
const BLOCKS = new Set(["p", "blockquote", "section", "article", "header", "footer", "figure", "dl", "hr", "title"]);
const LINES = new Set([
  "div",
  "dt",
  "dd",
  "nav",
  "main",
  "aside",
  "form",
  "caption",
  "summary",
  "address",
  "figcaption",
  "legend",
  "text",
]);
const STRUCK = new Set(["s", "del", "strike"]);
/** What stands before, between and after the parts of a MathML element. Without it, a half would read as 12. */
const MATH = new Map(
  Object.entries({
    mfrac: ["(", ")/(", ")"],
    msup: ["", "^(", ")"],
    msub: ["", "_(", ")"],
    msubsup: ["", "_(", ")^(", ")"],
    msqrt: ["√(", ")"],
    mroot: ["(", ")^(1/", ")"],
  }),
);

type Attributes = Record<string, string>;

const spanOf = (written: string | undefined, most: number) => Math.min(Math.max(Number(written) || 1, 1), most);

/** Turns a stream of tags and text into Markdown-like text. It keeps no tree, so depth costs nothing. */
class TextWriter {
  private readonly parts: string[] = [];
  /** The line ends and the marker (of a heading or an item) that are owed before the next text. */
  private breaks = 0;
  private marker = "";
  private space = false;
  /** For each open element, what closing it does. */
  private readonly closers: ((() => void) | undefined)[] = [];
  private readonly lists: { next?: number; counting?: string }[] = [];
  private readonly depth = { unseen: 0, pre: 0, cell: 0 };
  /** `spannedUntil` has, for each column, the first row that a cell from above no longer covers. */
  private table = { rows: 0, column: 0, spannedUntil: [] as number[], spanned: [] as string[] };
  /** For each open MathML element, how deep its parts lie, and the signs that are still to come between them. */
  private readonly math: { depth: number; joints: string[] }[] = [];

  onopentag(name: string, attributes: Attributes): void {
    const math = this.math.at(-1);
    const joint = math?.depth === this.closers.length && math.joints.shift();
    if (joint) this.write(joint);
    this.closers.push(this.depth.unseen > 0 ? undefined : this.start(name, attributes));
  }

  onclosetag(): void {
    this.closers.pop()?.();
  }

  ontext(text: string): void {
    if (this.depth.unseen > 0) return;
    const words = this.depth.pre > 0 ? text : text.replace(/\s+/g, " ").trim();
    this.space ||= this.depth.pre === 0 && /^\s/.test(text);
    if (words === "") return;
    this.write(this.depth.cell > 0 ? words.replaceAll("|", "\\|") : words);
    this.space = this.depth.pre === 0 && /\s/.test(text.slice(-1));
  }

  finish(): string {
    return this.parts.join("").trim();
  }

  private write(text: string): void {
    this.parts.push(("\n".repeat(this.breaks) + this.marker || (this.space ? " " : "")) + text);
    this.breaks = 0;
    this.marker = "";
    this.space = false;
  }

  /** A table's row stays on one line, and an item's first paragraph beside its marker. */
  private lineBreak(count: number): void {
    if (this.depth.cell > 0) this.space = true;
    else if (this.marker === "") this.breaks = Math.max(this.breaks, this.lists.length > 0 ? 1 : count);
  }

  private block(breaks: number, marker = ""): () => void {
    this.lineBreak(breaks);
    if (this.depth.cell === 0) this.marker += marker;
    return () => {
      if (marker !== "") this.marker = "";
      this.lineBreak(breaks);
    };
  }

  private start(name: string, attributes: Attributes): (() => void) | undefined {
    const { style = "" } = attributes;
    if (UNSEEN.has(name) || "hidden" in attributes || /display:\s*none/i.test(style)) {
      this.depth.unseen++;
      return () => this.depth.unseen--;
    }
    const end = this.element(name, attributes);
    if (!STRUCK.has(name) && !/line-through/i.test(style)) return end;
    const unstrike = this.struck();
    return () => {
      unstrike();
      end?.();
    };
  }

  private element(name: string, attributes: Attributes): (() => void) | undefined {
    if (/^h[1-6]$/.test(name)) return this.block(2, `${"#".repeat(Number(name[1]))} `);
    if (BLOCKS.has(name)) return this.block(2);
    if (LINES.has(name) || name === "br") return this.block(1);
    if (name === "ul" || name === "ol")
      return this.list(name === "ol" ? Number(attributes.start) || 1 : undefined, attributes.type);
    if (name === "li") return this.item(attributes.value);
    if (name === "pre" && this.depth.cell === 0) return this.code();
    if (MATH.has(name)) return this.equation(MATH.get(name) ?? []);
    if (name === "a") return this.link(attributes.href ?? "");
    if (name === "img" && attributes.alt) this.write(`[image: ${attributes.alt.replace(/\s+/g, " ")}]`);
    // Without the mark, "10<sup>3</sup>" would read as 103.
    if (name === "sup") this.write("^");
    if (name === "iframe" && attributes.src) this.write(`[an embedded page, not read: ${clip(attributes.src, 200)}]`);
    return this.control(name, attributes) ?? this.tablePart(name, attributes);
  }

  private equation([before = "", ...signs]: string[]): () => void {
    if (before) this.write(before);
    this.math.push({ depth: this.closers.length + 1, joints: ["", ...signs.slice(0, -1)] });
    return () => {
      this.math.pop();
      this.write(signs.at(-1) ?? "");
    };
  }

  /** A form shows its entries, and of a list of options the chosen ones. */
  private control(name: string, attributes: Attributes): (() => void) | undefined {
    const { type = "text", value } = attributes;
    if (name === "option" && !("selected" in attributes)) return this.start("template", {});
    if (name !== "input" || ["hidden", "password"].includes(type)) return undefined;
    const shown = type === "checkbox" || type === "radio" ? checkBox("checked" in attributes) : value;
    if (shown) this.ontext(` ${shown} `);
    return undefined;
  }

  /** Without the marks, a price that was crossed out would read as one that holds. */
  private struck(): () => void {
    const first = this.parts.length;
    return () => {
      const opening = this.parts[first];
      if (opening === undefined) return;
      this.parts[first] = opening.replace(/^\s*(#+ |- |\d+\. )?/, "$&~~");
      this.parts.push("~~");
    };
  }

  private list(next: number | undefined, type = ""): () => void {
    const end = this.block(2);
    this.lists.push({ next, counting: COUNTING[type] });
    return () => {
      this.lists.pop();
      end();
    };
  }

  private item(value: string | undefined): () => void {
    const list = this.lists.at(-1);
    if (list?.next !== undefined && Number(value)) list.next = Number(value);
    const indent = "   ".repeat(Math.min(Math.max(0, this.lists.length - 1), 8));
    return this.block(1, indent + (list?.next === undefined ? "- " : `${listNumber(list.next++, list.counting)}. `));
  }

  private code(): () => void {
    const end = this.block(2);
    this.write("```\n");
    this.depth.pre++;
    return () => {
      this.depth.pre--;
      this.write(this.parts.at(-1)?.endsWith("\n") ? "```" : "\n```");
      end();
    };
  }

  private link(href: string): (() => void) | undefined {
    if (/^(#|javascript:|data:|$)/i.test(href) || this.depth.pre > 0) return undefined;
    const before = this.parts.length;
    return () => {
      const label = this.parts.slice(before).join("").trim();
      if (label !== "" && label !== href) this.parts.push(` <${href}>`);
    };
  }

  private tablePart(name: string, attributes: Attributes): (() => void) | undefined {
    if (!["table", "tr", "td", "th"].includes(name)) return undefined;
    // A table within a cell runs on as that cell's text.
    if (this.depth.cell > 0) return this.block(1);
    if (name === "table") {
      this.table = { rows: 0, column: 0, spannedUntil: [], spanned: [] };
      return this.block(2);
    }
    return name === "tr" ? this.row() : this.cell(spanOf(attributes.colspan, 50), spanOf(attributes.rowspan, 1000));
  }

  private row(): () => void {
    this.lineBreak(1);
    this.write("|");
    this.table.column = 0;
    return () => {
      this.coveredCells();
      if (this.table.rows++ === 0) this.parts.push(`\n|${" --- |".repeat(this.table.column)}`);
      this.lineBreak(1);
    };
  }

  private coveredCells(): void {
    const { table } = this;
    for (; (table.spannedUntil[table.column] ?? 0) > table.rows; table.column++) {
      const text = table.spanned[table.column];
      this.parts.push(text ? ` ${mergedWith("above", text)} |` : " |");
    }
  }

  /** A merged cell takes all the places that it covers, so that every value keeps its column. */
  private cell(columns: number, rows: number): () => void {
    const { table } = this;
    this.coveredCells();
    const [column, first] = [table.column, this.parts.length];
    for (let each = 0; each < columns; each++) table.spannedUntil[table.column++] = table.rows + rows;
    this.depth.cell++;
    this.space = true;
    return () => {
      this.depth.cell--;
      const text = this.parts.slice(first).join("").trim();
      for (let each = 0; each < columns; each++) table.spanned[column + each] = each === 0 ? text : "";
      this.parts.push(` |${(text && column > 0 ? ` ${mergedWith("left")} |` : " |").repeat(columns - 1)}`);
    };
  }
}

/** What a reader of the page sees, with headings, lists and tables as in Markdown and each link's address. */
export async function htmlToText(html: string): Promise<string> {
  const { Parser } = await import("htmlparser2");
  const writer = new TextWriter();
  new Parser(writer).end(html);
  return writer.finish();
}
