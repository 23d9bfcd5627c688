import markdownIt, { type Token } from "markdown-it";
import footnotes from "markdown-it-footnote";
import { z } from "zod";
import { parseAmount } from "../checks/amount.ts";
import { labelKind } from "../checks/totals/labels.ts";
import { Refusal } from "../errors.ts";
import { brief } from "../text/clip.ts";
import { isRightToLeft } from "../text/direction.ts";
import { chartFrom } from "./charts/read.ts";
import { type Block, type Content, plainText, type Run, type Supplies, type Table } from "./content.ts";
import { described, words } from "./data.ts";
import { runsOf } from "./inline.ts";
import { loadPicture } from "./pictures.ts";

const PAPERS = { a4: [595.3, 841.9], letter: [612, 792] } as const;

const frontMatter = z.object({
  title: words.optional(),
  subtitle: words.optional(),
  author: z.union([words, z.array(words).transform((names) => names.join(", "))]).optional(),
  date: words.optional(),
  lang: z
    .string()
    .regex(/^[a-z]{2,3}(-\w+)*$/i)
    .optional(),
  paper: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["a4", "letter"]))
    .default("a4"),
  orientation: z.enum(["portrait", "landscape"]).optional(),
});

/** The languages that a script gives away. Programs choose fonts and break lines by the language. */
const LANGUAGES = Object.entries({
  Hiragana: "ja-JP",
  Katakana: "ja-JP",
  Hangul: "ko-KR",
  Han: "zh-CN",
  Arabic: "ar-SA",
  Hebrew: "he-IL",
  Thai: "th-TH",
  Devanagari: "hi-IN",
  Greek: "el-GR",
});

function languageOf(text: string): string {
  const share = (script: string) => (text.match(new RegExp(`\\p{sc=${script}}`, "gu"))?.length ?? 0) / text.length;
  return LANGUAGES.find(([script]) => share(script) > 0.04)?.[1] ?? "en-US";
}

/** A token with those between it and its closing one. */
interface Node {
  token: Token;
  children: Node[];
}

function treeOf(tokens: Token[]): Node[] {
  const open: Node[][] = [[]];
  for (const token of tokens) {
    const node = { token, children: [] };
    if (token.nesting < 0) open.pop();
    else open.at(-1)?.push(node);
    if (token.nesting > 0) open.push(node.children);
  }
  return open[0] ?? [];
}

const inlineTokens = ({ token, children }: Node): Token[] =>
  token.type === "inline" ? (token.children ?? []) : children.flatMap(inlineTokens);

class BlockReader {
  readonly notes: Run[][] = [];
  readonly #supplies: Supplies;

  constructor(supplies: Supplies) {
    this.#supplies = supplies;
  }

  async blocks(nodes: Node[]): Promise<Block[]> {
    const blocks: Block[] = [];
    for (const node of nodes) blocks.push(...(await this.#block(node)));
    return blocks.map((block, at) => (blocks[at + 1]?.kind === "table" ? asCaption(block) : block));
  }

  /** Where only text can stand, an image gives way to its description. */
  #text(node: Node): Run[] {
    return runsOf(inlineTokens(node), ({ content }) => {
      this.#supplies.remark(
        "An image in a heading, a table or a footnote is left out. Give it a paragraph of its own.",
      );
      return content;
    });
  }

  async #block(node: Node): Promise<Block[]> {
    const { type, tag, content, info } = node.token;
    if (type === "heading_open") return [{ kind: "heading", level: Number(tag.slice(1)), runs: this.#text(node) }];
    if (type === "paragraph_open") return this.#paragraph(node);
    if (type === "blockquote_open") return [{ kind: "quote", blocks: await this.blocks(node.children) }];
    if (type === "table_open") return [this.#table(node)];
    if (type === "hr") return [{ kind: "rule" }];
    if (type === "fence" && info.trim() === "chart")
      return this.#figure(async () => ({ kind: "chart", chart: await chartFrom(content, this.#supplies) }), {
        kind: "code",
        text: content,
      });
    if (type === "fence" && info.trim() === "comment") return [{ kind: "comment", text: content.trim() }];
    if (type === "fence" && info.trim() === "mermaid")
      this.#supplies.remark("A mermaid block is shown as code, not drawn. Use a chart block or an image.");
    if (type === "fence" || type === "code_block")
      return [{ kind: "code", text: content.replace(/\n$/, "").replaceAll("\t", "    ") }];
    if (type === "footnote_block_open") {
      for (const note of node.children)
        this.notes.push(note.children.flatMap((each, at) => [...(at > 0 ? [{ text: " " }] : []), ...this.#text(each)]));
      return [];
    }
    const items: Block[][] = [];
    for (const item of node.children) items.push(await this.blocks(item.children));
    return [
      {
        kind: "list",
        start: type === "ordered_list_open" ? Number(node.token.attrGet("start") ?? 1) : undefined,
        items,
      },
    ];
  }

  async #paragraph(node: Node): Promise<Block[]> {
    const images: Token[] = [];
    const runs = runsOf(inlineTokens(node), (token) => {
      const source = String(token.attrGet("src"));
      const isRemote = /^(https?:)?\/\//i.test(source);
      if (isRemote)
        this.#supplies.remark(
          `The image ${brief(source, 80)} is left out: nothing is fetched. Save it as a file first.`,
        );
      else images.push(token);
      return isRemote ? token.content : "";
    });
    const text = plainText(runs).trim();
    if (/^\\(newpage|pagebreak)$/.test(text)) return [{ kind: "break" }];
    const dangling = /\[\^[^\]\s]+\]/.exec(plainText(runs.filter(({ code }) => !code)))?.[0];
    if (dangling) this.#supplies.remark(`The footnote ${dangling} has no text. Add a line "${dangling}: …".`);
    if (runs[0]) runs[0].text = runs[0].text.replace(/^\[([ xX])\] /, (_, mark) => (mark === " " ? "☐ " : "☒ "));
    const blocks: Block[] = text === "" && !runs.some(({ note }) => note) ? [] : [{ kind: "paragraph", runs }];
    for (const image of images) {
      const load = () => loadPicture(decodeURIComponent(String(image.attrGet("src"))), image.content, this.#supplies);
      const caption = String(image.attrGet("title") ?? (text === "" ? image.content : ""));
      const standIn: Block = { kind: "paragraph", runs: [{ text: `[image: ${image.content}]` }] };
      blocks.push(...(await this.#figure(async () => ({ kind: "picture", picture: await load(), caption }), standIn)));
    }
    return blocks;
  }

  async #figure(make: () => Promise<Block>, standIn: Block): Promise<Block[]> {
    try {
      return [await make()];
    } catch (error) {
      if (!(this.#supplies.lenient && error instanceof Refusal)) throw error;
      this.#supplies.remark(`A figure is left out: ${error.message.split("\n")[0]}`);
      return [standIn];
    }
  }

  #table(node: Node): Table {
    const cells = node.children.flatMap(({ children }) => children).map(({ children }) => children);
    const rows = cells.map((row) => row.map((cell) => this.#text(cell)));
    const align = (cells[0] ?? []).map(({ token }, column) => {
      const written = /left|center|right/.exec(String(token.attrGet("style")))?.[0];
      const texts = rows
        .slice(1)
        .map((row) => plainText(row[column] ?? []))
        .filter((text) => /[\p{L}\p{N}]/u.test(text));
      const holdsFigures =
        column > 0 && texts.filter((text) => text.length < 24 && parseAmount(text)).length > texts.length * 0.7;
      return written === "center" ? "center" : written === "right" || (!written && holdsFigures) ? "end" : "start";
    });
    const isTotal = (row: Run[][]) =>
      ["total", "subtotal"].includes(labelKind(plainText(row[0] ?? []))) ||
      (row.flat().length > 1 && row.flat().every(({ bold, note }) => bold || note));
    const totals = new Set([...rows.keys()].filter((at) => at > 0 && isTotal(rows[at] ?? [])));
    return {
      kind: "table",
      rows: rows.map((row, at) => (at === 0 || totals.has(at) ? inBold(row) : row)),
      align,
      totals,
    };
  }
}

const inBold = (row: Run[][]) => row.map((cell) => cell.map((run) => ({ ...run, bold: true })));

function asCaption(block: Block): Block {
  const [first, ...rest] = block.kind === "paragraph" ? block.runs : [];
  if (!first || !/^Table( \d+)?[:.] /.test(first.text)) return block;
  return { kind: "caption", runs: [{ ...first, text: first.text.replace(/^Table: /, "") }, ...rest] };
}

/** Outside code: comments and speaker's notes become blocks, and the asterisks of a citation's arithmetic no emphasis. */
function prepared(markdown: string): string {
  const pieces = markdown.split(/(^ *(?:```|~~~)[\s\S]*?^ *(?:```|~~~).*$|`[^`\n]*`)/m);
  const prepare = (text: string) =>
    text
      .replace(
        /^<!--((?:(?!-->)[\s\S])*)-->[ \t]*$|^::: ?notes\n([\s\S]*?)^:::$/gm,
        (_, a, b) => `\n~~~~~~comment\n${a ?? b}\n~~~~~~\n`,
      )
      .replace(/\b(calculated|computed)( from [^\]\n]*)?: [^\]\n]*/gi, (found) =>
        found.replace(/(?<=[\d)%])\*(?=[\w($])/g, "\\*"),
      );
  return pieces.map((piece, at) => (at % 2 === 1 ? piece : prepare(piece))).join("");
}

/** Markdown drops the cells of a row beyond its header's, and a footnote that nothing refers to. */
function remarkOnDropped(body: string, tokens: Token[], notes: Record<string, number>, supplies: Supplies): void {
  const lines = body.split("\n");
  const widthOf = (line: string) => line.replace(/^[\s>]*\|?|[\s|]+$/g, "").split(/(?<!\\)\|/).length;
  for (const { type, map } of tokens) {
    const [, rule = "", ...rows] = type === "table_open" && map ? lines.slice(...map) : [];
    const long = rows.find((row) => widthOf(row) > widthOf(rule));
    if (long)
      supplies.remark(
        `The row "${brief(long, 80)}" has more cells than its header, and the last are left out. Write a bar within a cell as \\|.`,
      );
  }
  for (const [label, id] of Object.entries(notes))
    if (id < 0) supplies.remark(`The footnote [^${label.slice(1)}] is left out, since the text does not refer to it.`);
}

export async function readMarkdown(source: string, supplies: Supplies): Promise<Content> {
  const [head = "", yaml = "{}"] =
    /^---\n([\w-]+:.*\n(?:(?:[\w-]+:|[ \t#-]).*\n)*?)---[ \t]*(?:\n|$)/.exec(source) ?? [];
  const { title, subtitle, author, date, lang, paper, orientation } = described(
    yaml,
    frontMatter,
    "The front matter",
    "Put a value that has a colon in quotes.",
  );
  const parser = markdownIt({ html: true, linkify: true }).use(footnotes).disable(["html_block", "footnote_inline"]);
  parser.linkify.set({ fuzzyLink: false });
  // Emphasis would not close between Chinese punctuation and a letter, as in "**注意：**请".
  const body = prepared(source.slice(head.length)).replace(/(?<=\*\*[^*\n]+[：，。！？）」])(?=\*\*\p{L})/gu, "\u200b");
  const reader = new BlockReader(supplies);
  const found: { footnotes?: { refs?: Record<string, number> } } = {};
  const tokens = parser.parse(body, found).filter(({ type }) => type !== "footnote_anchor");
  remarkOnDropped(body, tokens, found.footnotes?.refs ?? {}, supplies);
  const blocks = await reader.blocks(treeOf(tokens));
  const [width, height] = orientation === "landscape" ? PAPERS[paper].toReversed() : PAPERS[paper];
  const prose = source.replace(/^```[\s\S]*?^```|\]\([^)]*\)|^\[\^.*/gm, "");
  return {
    title,
    author,
    byline: [subtitle ?? "", [author, date].filter(Boolean).join(" · ")].filter(Boolean),
    language: lang ?? languageOf(prose),
    rightToLeft: isRightToLeft(prose),
    paper: { width: width ?? 0, height: height ?? 0 },
    blocks,
    notes: reader.notes,
  };
}
