/** A Word document as its pages read. Converters to HTML drop its numbering, fields, form controls and equations. */
import { equationText } from "../equations.ts";
import { graphicBlocks } from "../graphics.ts";
import type { Package } from "../package.ts";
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
} from "../prose.ts";
import { child, type Element, findAll, settingOf, switchOf, textIn } from "../xml.ts";
import { addressIn, Fields } from "./fields.ts";
import { Lists } from "./lists.ts";
import { Styles } from "./styles.ts";

const CHARACTERS: Record<string, string> = { tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
const UNSEEN = new Set(["pPr", "rPr", "sdtPr", "sdtEndPr", "del", "moveFrom", "rt"]);
const CODE_STYLE = /^(source code|verbatim char|html (preformatted|code)|code)$/;

class WordReader {
  readonly #file: Package;
  readonly #main: string;
  readonly #styles: Styles;
  readonly #lists: Lists;
  readonly #fields = new Fields();
  /** Footnotes, endnotes and comments, in the order that the text refers to them. */
  readonly #notes: { kind: string; id: string | undefined; label: string }[] = [];
  #part: string;
  /** Text boxes and charts, which follow the paragraph that holds them. */
  #floating: Block[] = [];

  constructor(file: Package, main: string) {
    this.#file = file;
    this.#main = main;
    this.#part = main;
    this.#styles = new Styles(file.xml(this.#partOf("styles")));
    this.#lists = new Lists(file.xml(this.#partOf("numbering")), this.#styles);
  }

  #partOf(type: string): string {
    return this.#file.target(this.#main, type) ?? `word/${type}.xml`;
  }

  read(): string {
    const body = child(this.#file.required(this.#main), "body");
    const changes =
      findAll(body, "ins", "del", "moveTo").length > 0 ? "(Tracked changes are shown as if accepted.)" : "";
    return blocksText([...this.#blocks(body), ...this.#noteBlocks(), ...this.#margins(), { text: changes }]);
  }

  #noteBlocks(): Block[] {
    const blocks: Block[] = [];
    for (const { kind, id, label } of this.#notes) {
      this.#part = this.#partOf(`${kind}s`);
      const note = this.#file.xml(this.#part)?.children.find(({ attributes }) => attributes.id === id);
      const [text, author] = [inOneLine(this.#blocks(note)), note?.attributes.author];
      blocks.push({
        text:
          kind === "comment" ? `(Comment ${label}${author ? ` by ${author}` : ""}: ${text})` : `[^${label}]: ${text}`,
      });
    }
    return blocks;
  }

  /** A letterhead is often all that names a sender. */
  #margins(): Block[] {
    const texts = [...this.#file.sizes.keys()].flatMap((part) => {
      const margin = /^word\/(header|footer)\d*\.xml$/.exec(part)?.[1];
      if (!margin) return [];
      this.#part = part;
      const text = inOneLine(this.#blocks(this.#file.xml(part)));
      return /\p{L}|\d{4}/u.test(text) ? `(Page ${margin}: ${text})` : [];
    });
    return [...new Set(texts)].map((text) => ({ text }));
  }

  #blocks(parent: Element | undefined): Block[] {
    return (parent?.children ?? []).flatMap((element): Block[] => {
      if (element.name === "p") return this.#paragraph(element);
      if (element.name === "tbl") return [{ text: this.#table(element) }];
      if (element.name === "oMath") return [{ text: this.#piece(element, []) }];
      if (element.name === "altChunk") return [{ text: "[an inserted document, not read]" }];
      return UNSEEN.has(element.name) ? [] : this.#blocks(element);
    });
  }

  #paragraph(element: Element): Block[] {
    const own = child(element, "pPr");
    const style = settingOf(own, "pStyle");
    const properties = [...(own ? [own] : []), ...this.#styles.properties(style, "pPr")];
    const outer = this.#floating;
    this.#floating = [];
    const written = this.#inline(element, this.#styles.properties(style, "rPr"));
    const [text, floating, name] = [joined(written), this.#floating, this.#styles.nameOf(style)];
    this.#floating = outer;
    if (CODE_STYLE.test(name)) return [{ text: written, code: true }];
    if (text === "" && (child(own, "rPr", "del") || child(own, "rPr", "moveFrom") || child(own, "sectPr")))
      return floating;
    const item = this.#lists.next(properties, style);
    if (text === "") return floating;
    const labelled = item?.label ? `${item.label} ${text}` : text;
    const outline = Number(properties.map((each) => settingOf(each, "outlineLvl")).find(Boolean) ?? 9) + 1;
    const level = name === "title" ? 1 : Number(/^heading ?(\d)$/.exec(name)?.[1] ?? outline);
    if (level < 10)
      return [{ text: `${"#".repeat(Math.min(level, 6))} ${labelled.replace(/\s+/g, " ")}` }, ...floating];
    return [{ text: labelled, depth: item?.depth }, ...floating];
  }

  /** `inherited` are the run properties of the paragraph's style. */
  #inline(parent: Element, inherited: Element[]): string {
    return parent.children.map((element) => this.#piece(element, inherited)).join("");
  }

  #piece(element: Element, inherited: Element[]): string {
    const { name, attributes } = element;
    if (UNSEEN.has(name)) return "";
    if (name === "r") return this.#run(element, inherited);
    if (name === "oMath") return `[equation: ${equationText(element)}]`;
    const text = this.#inline(element, inherited);
    if (name === "hyperlink") return linked(text, this.#file.target(this.#part, attributes["ref:id"]));
    // A note that is cited again has a field that repeats its number.
    if (name === "fldSimple" && attributes.instr?.includes("NOTEREF")) return `[^${text.replace("^", "")}]`;
    if (name === "fldSimple") return linked(text, addressIn(attributes.instr ?? ""));
    const control = name === "sdt" ? child(element, "sdtPr") : undefined;
    if (child(control, "checkbox")) return checkBox(switchOf(child(control, "checkbox"), "checked") ?? false);
    return switchOf(control, "showingPlcHdr") ? `(not filled in: ${text})` : text;
  }

  #run(run: Element, inherited: Element[]): string {
    const own = child(run, "rPr");
    const style = settingOf(own, "rStyle");
    const properties = [own, ...this.#styles.properties(style, "rPr"), ...inherited];
    const isOn = (name: string) => properties.map((each) => switchOf(each, name)).find((each) => each !== undefined);
    const font = child(own, "rFonts")?.attributes.ascii;
    const text = run.children.map((element) => this.#content(element, font, inherited)).join("");
    const isNote = run.children.some(({ name }) => name.endsWith("Reference"));
    return marked(text, {
      struck: isOn("strike") || isOn("dstrike"),
      hidden: isOn("vanish") && !isNote,
      raised: !isNote && properties.map((each) => settingOf(each, "vertAlign")).find(Boolean) === "superscript",
      code: CODE_STYLE.test(this.#styles.nameOf(style)),
    });
  }

  #content(element: Element, font: string | undefined, inherited: Element[]): string {
    const { name, attributes } = element;
    if (name === "t") return this.#fields.shown(inUnicode(textIn(element), font));
    if (name === "fldChar") return this.#fields.mark(element);
    if (name === "instrText") this.#fields.instruct(textIn(element));
    if (name === "sym")
      return inUnicode(String.fromCharCode(Number(`0x${attributes.char}`)), attributes.font).replace(
        /\p{Co}/u,
        "[symbol]",
      );
    // Word stores an emoji by its code.
    if (name === "symEx") return String.fromCodePoint(Number(`0x${attributes.char}`) || 0xfffd);
    if (name === "ruby") return this.#inline(element, inherited);
    if (["drawing", "pict", "object"].includes(name)) return this.#drawing(element);
    const kind = /^(footnote|endnote|comment)Reference$/.exec(name)?.[1];
    return kind ? this.#refer(kind, attributes.id) : Object.hasOwn(CHARACTERS, name) ? (CHARACTERS[name] ?? "") : "";
  }

  #refer(kind: string, id: string | undefined): string {
    const ofKind = this.#notes.filter((note) => note.kind === kind);
    const known = ofKind.find((note) => note.id === id);
    const label = known?.label ?? `${kind === "endnote" ? "e" : ""}${ofKind.length + 1}`;
    if (!known) this.#notes.push({ kind, id, label });
    return kind === "comment" ? ` (see comment ${label})` : `[^${label}]`;
  }

  #drawing(element: Element): string {
    const boxes = findAll(element, "txbxContent").flatMap((box) => this.#blocks(box));
    const art = findAll(element, "textpath").map(({ attributes }) => attributes.string ?? "");
    this.#floating.push(...boxes, ...graphicBlocks(element, this.#file, this.#part));
    const [object] = findAll(element, "OLEObject", "control");
    if (object) return `[an embedded object, not read: ${object.attributes.ProgID ?? object.attributes.name}]`;
    const [described] = findAll(element, "docPr", "shape");
    const isPicture = findAll(element, "blip", "imagedata").length > 0;
    return art.join(" ") + (isPicture ? picture(described?.attributes.descr ?? described?.attributes.alt) : "");
  }

  #table(table: Element): string {
    const rows = findAll(table, "tr").filter((row) => !child(row, "trPr", "del"));
    const span = (count: string | undefined) => Math.min(63, Math.max(0, Number(count) || 0));
    const cellsOf = (row: Element, at: number): TableCell[] => [
      ...Array<string>(span(settingOf(row, "trPr", "gridBefore"))).fill(""),
      ...findAll(row, "tc").flatMap((cell) => [
        this.#cell(cell, at > 0),
        ...Array<TableCell>(Math.max(0, span(settingOf(cell, "tcPr", "gridSpan")) - 1)).fill({ merged: "left" }),
      ]),
    ];
    return tableText(rows.map(cellsOf));
  }

  /** Bold is kept in a table's body, where it sets totals apart. */
  #cell(cell: Element, keepsBold: boolean): TableCell {
    const continues = (name: string) => child(cell, "tcPr", name) && settingOf(cell, "tcPr", name) !== "restart";
    if (continues("vMerge")) return { merged: "above" };
    if (continues("hMerge")) return { merged: "left" };
    const text = inOneLine(this.#blocks(cell));
    const runs = findAll(cell, "r").filter((run) => textIn(child(run, "t")).trim());
    return keepsBold && runs.length > 0 && runs.every((run) => switchOf(child(run, "rPr"), "b")) ? `**${text}**` : text;
  }
}

export const readWord = (file: Package, main: string): string => new WordReader(file, main).read();
