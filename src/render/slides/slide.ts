/** Sets out one slide. Text is made smaller until it fits, but never too small to read: what then overflows is reported. */
import type { Box } from "../../documents/slides/inheritance.ts";
import { roomOf } from "../../documents/slides/overflow.ts";
import { linesTaken } from "../../documents/text-width.ts";
import { child, parseXml } from "../../documents/xml.ts";
import { chartDescription } from "../charts/chart.ts";
import { type Block, type Content, fitted, plainText, type Run } from "../content.ts";
import type { Parts } from "../office/parts.ts";
import { addChartWithData } from "../sheets/write.ts";
import { SLIDE_NUMBER } from "./blank.ts";
import type { SlideLayout, Slot } from "./layouts.ts";
import type { SlidePlan } from "./outline.ts";
import { faint, frameShape, pictureShape, textShape } from "./shapes.ts";
import { SlideText } from "./text.ts";

const GAP = 18;
const SMALLEST = 14;
const NOTE_SIZE = 10;
const SCALES = [1, 0.92, 0.84, 0.76, 0.68, 0.6, 0.5, 0.4];
const BARE_BOX = '<a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="t"/>';

const isVisual = ({ kind }: Block) => kind === "chart" || kind === "picture" || kind === "table";

/** Pictures, charts and tables cannot stand within a list or a quotation on a slide, so they follow it. */
function withVisualsOutside(blocks: Block[]): Block[] {
  const inner = (block: Block): Block[] =>
    block.kind === "list" ? block.items.flat() : block.kind === "quote" ? block.blocks : [];
  return blocks.flatMap((block) => [block, ...withVisualsOutside(inner(block)).filter(isVisual)]);
}

function runsIn(block: Block): Run[] {
  if (block.kind === "table") return block.rows.flat(2);
  if (block.kind === "list" || block.kind === "quote")
    return (block.kind === "list" ? block.items.flat() : block.blocks).flatMap(runsIn);
  return "runs" in block ? block.runs : [];
}

interface Place {
  parts: Parts;
  /** The slide's own. */
  part: string;
  layout: SlideLayout;
  slideHeight: number;
}

export class SlideMaker {
  readonly #content: Content;
  readonly #place: Place;
  readonly #text: SlideText;
  readonly #links = new Map<string, string>();

  constructor(content: Content, place: Place) {
    this.#content = content;
    this.#place = place;
    this.#text = new SlideText(content, (address) => {
      if (!this.#links.has(address))
        this.#links.set(address, place.parts.relate(place.part, "hyperlink", address, true));
      return this.#links.get(address) ?? "";
    });
  }

  shapes({ kind, title, blocks }: SlidePlan, number: number): string[] {
    const { layout } = this.#place;
    const sources = this.#sources([...title, ...blocks.flatMap(runsIn)], layout.body.box);
    const body = withVisualsOutside(blocks);
    const heading = (sizeAt: (depth: number) => number | undefined) =>
      this.#text.paragraph(title, { size: sizeAt(0) ?? (layout.title.placeholder ? undefined : 28) });
    const byline = (sizeAt: (depth: number) => number | undefined) =>
      body.map((block) => this.#text.paragraph(runsIn(block), { size: sizeAt(0) })).join("");
    return [
      title.length > 0 ? this.#fit("Title", layout.title, layout.title.box, heading).xml : "",
      ...(body.length === 0
        ? []
        : kind === "content"
          ? this.#body(body, sources.room)
          : [this.#fit("Subtitle", layout.body, sources.room, byline).xml]),
      sources.xml,
      layout.number && kind === "content"
        ? textShape({ name: "Slide number", placeholder: layout.number, paragraphs: SLIDE_NUMBER(number) })
        : "",
    ];
  }

  /** The slide's footnotes, at the foot of `box`, and the room that they leave. */
  #sources(runs: Run[], box: Box): { xml: string; room: Box } {
    const notes = [...new Set(runs.flatMap(({ note }) => note ?? []))].map((note) => [
      { text: `[${note}] ` },
      ...(this.#content.notes[note - 1] ?? []),
    ]);
    if (notes.length === 0) return { xml: "", room: box };
    const height = Math.min(
      box.height / 2,
      notes.reduce((sum, note) => sum + linesTaken(plainText(note), NOTE_SIZE, box.width), 0) * NOTE_SIZE * 1.2,
    );
    const paragraphs = notes.map((note) => this.#text.paragraph(note, { size: NOTE_SIZE, color: faint(70) })).join("");
    const xml = textShape({
      name: "Sources",
      box: { ...box, y: box.y + box.height - height, height },
      paragraphs,
      body: BARE_BOX,
    });
    return { xml, room: { ...box, height: box.height - height - 8 } };
  }

  /** The shape in the largest type that fits `box`, and the height that it then takes. */
  #fit(
    name: string,
    slot: Slot,
    box: Box,
    write: (sizeAt: (depth: number) => number | undefined) => string,
    largest = 1,
  ) {
    const { layout, slideHeight } = this.#place;
    const { placeholder } = slot;
    const shape = (paragraphs: string, place = box) =>
      textShape({
        name,
        placeholder,
        box: placeholder && place === slot.box ? undefined : place,
        paragraphs,
        body: placeholder ? "<a:bodyPr><a:noAutofit/></a:bodyPr>" : BARE_BOX,
      });
    const empty = parseXml(shape(""));
    const usual = (depth: number) =>
      Number(
        layout.inherited
          .levelOf(empty, depth)
          .map((level) => child(level, "defRPr")?.attributes.sz)
          .find(Boolean) ?? 1800,
      ) / 100;
    const tried = SCALES.filter((scale) => scale <= largest).map((scale) => {
      const paragraphs = write((depth) =>
        scale === 1
          ? undefined
          : Math.max(Math.min(usual(depth), depth > 0 ? SMALLEST - 2 : SMALLEST), usual(depth) * scale),
      );
      const { needed = 0, given = 0 } = roomOf(parseXml(shape(paragraphs)), layout.inherited, slideHeight) ?? {};
      return {
        xml: shape(paragraphs),
        fits: needed <= given,
        height: needed + box.height - given,
        at: (place: Box) => shape(paragraphs, place),
      };
    });
    return tried.find(({ fits }) => fits) ?? (tried.at(-1) as (typeof tried)[number]);
  }

  /** Only one shape can be the layout's placeholder. */
  #words(blocks: Block[], box: Box, isFirst: boolean, largest = 1) {
    const { body, inherited } = this.#place.layout;
    const slot = isFirst ? body : { placeholder: undefined, box };
    const levels = inherited.levelOf(
      parseXml(textShape({ name: "", placeholder: slot.placeholder, paragraphs: "" })),
      0,
    );
    const bulleted = levels
      .flatMap(({ children }) => children)
      .find(({ name }) => /^bu(None|Char|Blip)$/.test(name))
      ?.name.match(/Char|Blip/);
    return this.#fit("Text", slot, box, (sizeAt) => this.#text.blocks(blocks, sizeAt, !!bulleted), largest);
  }

  #visual(block: Block, box: Box): string {
    const { parts, part } = this.#place;
    if (block.kind === "chart")
      return frameShape(
        "Chart",
        addChartWithData(parts, block.chart, part, box.width > 480 ? 14 : 12),
        box,
        chartDescription(block.chart),
      );
    if (block.kind === "table") {
      const { graphic, height } = this.#text.table(block, box);
      return frameShape("Table", graphic, { ...box, height });
    }
    if (block.kind !== "picture") return "";
    const { picture, caption } = block;
    const size = fitted(picture, { ...box, height: box.height - (caption ? 36 : 0) }, 1.5);
    const shown = { ...size, x: box.x + (box.width - size.width) / 2, y: box.y };
    const paragraphs = this.#text.paragraph([{ text: caption }], { size: 12, color: faint(70), align: "center" });
    const below =
      caption &&
      textShape({
        name: "Caption",
        box: { ...box, y: box.y + size.height + 6, height: 30 },
        paragraphs,
        body: BARE_BOX,
      });
    return pictureShape(parts.addPicture(part, picture), shown, picture.description) + below;
  }

  #inRow(visuals: Block[], box: Box): string[] {
    const width = (box.width + GAP) / visuals.length - GAP;
    return visuals.map((block, at) => this.#visual(block, { ...box, x: box.x + at * (width + GAP), width }));
  }

  /** Points stand beside a chart or a picture. A table, or a line or two of text, takes the whole width. */
  #body(blocks: Block[], box: Box): string[] {
    const [visuals, text] = [blocks.filter(isVisual), blocks.filter((block) => !isVisual(block))];
    if (visuals.length === 0) return [this.#words(text, box, true).xml];
    if (text.length === 0) return this.#inRow(visuals, box);
    const isBrief = text.every(({ kind }) => kind !== "list") && plainText(text.flatMap(runsIn)).length < 180;
    const [only] = visuals;
    if (only && visuals.length === 1 && only.kind !== "table" && !isBrief) {
      const [narrow, wide] = [box.width * 0.36, box.width * 0.64 - GAP];
      const textLeads = (blocks[0] !== only) !== this.#content.rightToLeft;
      const words = this.#words(text, { ...box, x: textLeads ? box.x : box.x + wide + GAP, width: narrow }, true, 0.92);
      return [words.xml, this.#visual(only, { ...box, x: textLeads ? box.x + narrow + GAP : box.x, width: wide })];
    }
    const first = blocks.findIndex(isVisual);
    const [before, after] = [blocks.slice(0, first), blocks.slice(first).filter((block) => !isVisual(block))];
    const share = { ...box, height: box.height * (before.length > 0 && after.length > 0 ? 0.25 : 0.42) };
    const [above, below] = [before, after].map((some, at) =>
      some.length > 0 ? this.#words(some, share, at === 0 || before.length === 0, 0.92) : undefined,
    );
    const [top = 0, bottom = 0] = [above, below].map((words) =>
      words ? Math.min(share.height, words.height + 2) + GAP : 0,
    );
    const middle = { ...box, y: box.y + top, height: box.height - top - bottom };
    const taken =
      only?.kind === "table" && visuals.length === 1 ? this.#text.table(only, middle).height : middle.height;
    const y = middle.y + taken + GAP;
    return [
      above?.at({ ...box, height: top - GAP }) ?? "",
      ...this.#inRow(visuals, middle),
      below?.at({ ...box, y, height: Math.max(1, box.y + box.height - y) }) ?? "",
    ];
  }
}
