/** Rich Text Format: groups in braces, control words after a backslash, and text in the code page of its font. */
import iconv from "iconv-lite";
import {
  type Block,
  blocksText,
  checkBox,
  inOneLine,
  inUnicode,
  joined,
  linked,
  marked,
  picture,
  type TableCell,
  tableText,
} from "./prose.ts";
import { addressIn } from "./word/fields.ts";

const TOKEN = /\\([a-z]+)(-?\d+)? ?|((?:\\'[\da-f]{2}|[^\\{}]+){1,2000})|\\(.)|([{}])/gis;

const CHARACTERS = new Map(
  Object.entries({
    tab: "\t",
    line: "\n",
    page: "\n",
    column: "\n",
    emdash: "—",
    endash: "–",
    bullet: "•",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
    emspace: " ",
    enspace: " ",
    nestcell: " ",
    "~": "\u00a0",
    _: "-",
    "\\": "\\",
    "{": "{",
    "}": "}",
  }),
);
const CODE_PAGES: Record<number, number> = {
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
};
const UNSEEN =
  /^(colortbl|stylesheet|info|nonshppict|shprslt|sp|nonesttables|xe|tc|mmathPict|listtable|listoverridetable)$/;
/** Groups whose text is gathered apart, and is put in its place when they end. */
const APART =
  /^(footnote|annotation|header[lrf]?|footer[lrf]?|field|fldinst|ffl|listtext|pntext|fonttbl|pict|object|shptxt|moMath)$/;
/** Groups that are marked as ones to skip if unknown, and that hold something a reader sees. */
const STARRED = /^(shppict|shpinst|formfield|mmath|ud)$/;

/** The body, or a note or a field within it. */
class Flow {
  readonly blocks: Block[] = [];
  line = "";
  /** Of a field. */
  readonly form = { instruction: "", entries: [] as string[], type: 0, result: 25, preset: 0 };
  cell: Block[] = [];
  row: TableCell[] = [];
  rows: TableCell[][] = [];
  /** How each cell of the row is merged. The last entry is that of the cell being defined. */
  merges: ("above" | "left" | undefined)[] = [undefined];
  paragraph: { inTable?: boolean; level?: number; depth?: number } = {};
  isItem = false;

  endParagraph(): void {
    const [text, { inTable, level = 9, depth = 0 }] = [joined(this.line), this.paragraph];
    if (!inTable) this.endTable();
    const block =
      level < 9 && text && !inTable
        ? { text: `${"#".repeat(Math.min(6, level + 1))} ${text}` }
        : { text, depth: this.isItem ? depth : undefined };
    (inTable ? this.cell : this.blocks).push(block);
    [this.line, this.isItem] = ["", false];
  }

  endCell(): void {
    this.row.push(inOneLine([...this.cell, { text: joined(this.line) }]));
    [this.cell, this.line] = [[], ""];
  }

  endRow(): void {
    this.rows.push(this.row.map((cell, at) => (this.merges[at] ? { merged: this.merges[at] } : cell)));
    this.row = [];
  }

  endTable(): void {
    if (this.rows.length > 0) this.blocks.push({ text: tableText(this.rows) });
    this.rows = [];
  }

  finish(): Block[] {
    this.paragraph = {};
    this.endParagraph();
    return [...this.blocks, ...this.cell];
  }
}

interface Group {
  flow: Flow;
  /** What the group is, if it began a flow of its own. */
  kind?: string;
  skipped?: boolean;
  starred?: boolean;
  font: number;
  /** How many characters follow each Unicode one, for readers that know no Unicode. */
  fallback: number;
  struck?: boolean;
  hidden?: boolean;
  raised?: boolean;
  deleted?: boolean;
}

class RtfReader {
  readonly #outer: Group[] = [];
  readonly #fonts = new Map<number, { name: string; page?: number }>();
  readonly #notes: string[] = [];
  #group: Group = { flow: new Flow(), font: 0, fallback: 1 };
  #page = 1252;
  #toSkip = 0;

  read(source: string): string {
    const tokens = new RegExp(TOKEN);
    for (let match = tokens.exec(source); match; match = tokens.exec(source)) {
      const [, word, number, text, symbol, brace] = match;
      if (word === "bin") tokens.lastIndex += Math.max(0, Number(number) || 0);
      else if (brace === "{") this.#open();
      else if (brace === "}") this.#close();
      else if (this.#group.skipped) continue;
      else if (text) this.#text(text);
      else this.#control(word ?? symbol ?? "", Number(number ?? 1));
      if (brace && this.#outer.length === 0)
        return blocksText([...this.#group.flow.finish(), ...[...new Set(this.#notes)].map((text) => ({ text }))]);
    }
    throw new Error("it is cut short");
  }

  #open(): void {
    this.#outer.push(this.#group);
    this.#group = { ...this.#group, kind: undefined, starred: false };
  }

  #close(): void {
    const { kind, flow } = this.#group;
    this.#group = this.#outer.pop() ?? this.#group;
    this.#toSkip = 0;
    if (!kind) return;
    const { flow: around } = this.#group;
    if (kind === "field" && flow.blocks.length > 0) around.blocks.push(...flow.blocks);
    around.line += this.#placed(kind, kind === "field" ? flow.line : inOneLine(flow.finish()), flow.form);
  }

  /** What stands in the text for a group that was gathered apart. */
  #placed(kind: string, text: string, { instruction, type, result, preset, entries }: Flow["form"]): string {
    const { flow } = this.#group;
    const chosen = result === 25 ? preset : result;
    const label = this.#notes.filter((note) => note.startsWith("[^")).length + 1;
    if (kind === "field" && type !== 1 && instruction.includes("FORMCHECKBOX")) return "[?]";
    if (kind === "field")
      return type === 1 ? checkBox(chosen === 1) : linked(text || (entries[chosen] ?? ""), addressIn(instruction));
    if (kind === "fldinst") flow.form.instruction = text;
    if (kind === "ffl") this.#form()?.entries.push(text);
    if (kind === "footnote") this.#notes.push(`[^${label}]: ${text}`);
    if (kind === "annotation") this.#notes.push(`(Comment: ${text})`);
    if (/^(head|foot)er/.test(kind) && /\p{L}/u.test(text)) this.#notes.push(`(Page ${kind.slice(0, 6)}: ${text})`);
    if (kind === "listtext" || kind === "pntext") {
      flow.isItem = true;
      return `${/[\p{L}\d]/u.test(text) && !/^(o|\[symbol\])$/.test(text) ? text : "-"} `;
    }
    const shown: Record<string, string> = {
      footnote: `[^${label}]`,
      pict: picture(),
      object: "[an embedded object, not read]",
      shptxt: ` ${text} `,
      moMath: `[equation, without its layout: ${text}]`,
    };
    return shown[kind] ?? "";
  }

  #form(): Flow["form"] | undefined {
    return this.#outer.findLast(({ kind }) => kind === "field")?.flow.form;
  }

  #text(written: string): void {
    const { font } = this.#group;
    if (this.#outer.at(-1)?.kind === "pict" || this.#group.kind === "pict") return;
    const all = written.replace(/[\r\n]/g, "").replace(/\\'(..)/g, (_, hex) => String.fromCharCode(Number(`0x${hex}`)));
    const bytes = Buffer.from(all.slice(this.#toSkip), "latin1");
    this.#toSkip = Math.max(0, this.#toSkip - all.length);
    const page = `cp${this.#fonts.get(font)?.page ?? this.#page}`
      .replace("cp10000", "macintosh")
      .replace("cp65001", "utf8");
    const text = iconv.decode(bytes, iconv.encodingExists(page) ? page : "cp1252");
    if (this.#inFontTable())
      this.#fonts.set(font, {
        ...this.#fonts.get(font),
        name: (this.#fonts.get(font)?.name ?? "") + text.replace(";", ""),
      });
    else this.#write(text);
  }

  #inFontTable(): boolean {
    return this.#group.kind === "fonttbl" || this.#outer.at(-1)?.kind === "fonttbl";
  }

  #write(text: string): void {
    const group = this.#group;
    if (!group.deleted) group.flow.line += marked(inUnicode(text, this.#fonts.get(group.font)?.name.trim()), group);
  }

  #control(word: string, value: number): void {
    const group = this.#group;
    const { starred } = group;
    group.starred = word === "*";
    if (APART.test(word)) Object.assign(group, { kind: word, flow: new Flow(), raised: false });
    else if (UNSEEN.test(word) || (starred && !STARRED.test(word))) group.skipped = true;
    else if (CHARACTERS.has(word)) this.#write(CHARACTERS.get(word) ?? "");
    else if (word === "u") {
      this.#write(String.fromCharCode(value));
      this.#toSkip = group.fallback;
    } else {
      this.#format(word, value);
      this.#layOut(word, value);
    }
  }

  #format(word: string, value: number): void {
    const [group, on, form] = [this.#group, value !== 0, word.startsWith("ff") ? this.#form() : undefined];
    if (word === "ansicpg") this.#page = value;
    if (word === "f") group.font = value;
    if (word === "fcharset") this.#fonts.set(group.font, { name: "", page: CODE_PAGES[value] });
    if (word === "uc") group.fallback = value;
    if (word === "strike" || word === "striked") group.struck = on;
    if (word === "v") group.hidden = on;
    if (word === "deleted") group.deleted = on;
    if (["super", "sub", "nosupersub"].includes(word)) group.raised = word === "super";
    if (word === "plain") Object.assign(group, { struck: false, hidden: false, raised: false, deleted: false });
    if (form && word === "fftype") form.type = value;
    if (form && word === "ffres") form.result = value;
    if (form && word === "ffdefres") form.preset = value;
  }

  #layOut(word: string, value: number): void {
    const { flow } = this.#group;
    if (["par", "sect", "\n", "\r"].includes(word)) flow.endParagraph();
    if (word === "pard") flow.paragraph = {};
    if (word === "intbl") flow.paragraph.inTable = true;
    if (word === "outlinelevel") flow.paragraph.level = value;
    if (word === "ilvl") flow.paragraph.depth = value;
    if (word === "cell") flow.endCell();
    if (word === "row") flow.endRow();
    if (word === "trowd") flow.merges = [undefined];
    if (word === "clvmrg" || word === "clmrg")
      flow.merges[flow.merges.length - 1] = word === "clmrg" ? "left" : "above";
    if (word === "cellx") flow.merges.push(undefined);
  }
}

export const readRtf = (bytes: Buffer): string => new RtfReader().read(bytes.toString("latin1"));
