/** A PowerPoint deck, slide by slide, with its notes and comments. */
import { brief } from "../../text/clip.ts";
import type { Slide } from "../document.ts";
import { equationText } from "../equations.ts";
import { drawnText, graphicBlocks } from "../graphics.ts";
import { listNumber } from "../numbering.ts";
import type { Package } from "../package.ts";
import {
  type Block,
  blocksText,
  inOneLine,
  inUnicode,
  joined,
  linked,
  marked,
  picture,
  type TableCell,
  tableText,
} from "../prose.ts";
import { child, childrenOf, type Element, findAll, isTrue, textIn } from "../xml.ts";
import { isTitle, Layout, placeholderOf, pointsOf } from "./inheritance.ts";
import { overflowOf } from "./overflow.ts";

interface Place {
  file: Package;
  part: string;
  layout: Layout;
}

const SHAPES = ["sp", "pic", "graphicFrame", "grpSp", "cxnSp"];
const COUNTING: Record<string, string> = {
  alphaLc: "lowerLetter",
  alphaUc: "upperLetter",
  romanLc: "lowerRoman",
  romanUc: "upperRoman",
};

function runText(run: Element, { file, part }: Place): string {
  if (run.name === "br") return "\n";
  if (run.name === "m") return `[equation: ${findAll(run, "oMath").map(equationText).join("; ")}]`;
  const properties = child(run, "rPr");
  const { strike = "noStrike", baseline } = properties?.attributes ?? {};
  const symbols = child(properties, "sym")?.attributes.typeface;
  const written = textIn(child(run, "t")).replace(/\p{Co}+/gu, (each) => inUnicode(each, symbols));
  const text = marked(inUnicode(written, child(properties, "latin")?.attributes.typeface), {
    struck: strike !== "noStrike",
    raised: Number(baseline) > 0,
  });
  const address = file.target(part, child(properties, "hlinkClick")?.attributes["ref:id"]);
  return linked(text, address?.includes(":") ? address : undefined);
}

/** From a scheme such as "alphaLcParenR". */
function labelOf(scheme: string, number: number): string {
  const label = listNumber(number, COUNTING[scheme.slice(0, 7)]);
  return scheme.endsWith("ParenBoth") ? `(${label})` : label + (scheme.endsWith("ParenR") ? ")" : ".");
}

function textBlocks(body: Element | undefined, place: Place, levelOf = (_: number): Element[] => []): Block[] {
  const counts: number[] = [];
  return childrenOf(body, "p").flatMap((paragraph) => {
    const text = joined(paragraph.children.map((run) => runText(run, place)).join(""));
    if (text === "") return [];
    const own = child(paragraph, "pPr");
    const depth = Math.min(8, Number(own?.attributes.lvl) || 0);
    const bullet = [own, ...levelOf(depth)]
      .flatMap((each) => each?.children ?? [])
      .find(({ name }) => /^bu(None|Char|AutoNum|Blip)$/.test(name));
    counts.length = depth + Number(bullet?.name === "buAutoNum");
    if (!bullet || bullet.name === "buNone") return { text };
    if (bullet.name !== "buAutoNum") return { text: `- ${text}`, depth };
    counts[depth] = (counts[depth] ?? Number(bullet.attributes.startAt ?? 1) - 1) + 1;
    return { text: `${labelOf(bullet.attributes.type ?? "", counts[depth])} ${text}`, depth };
  });
}

function tableBlock(table: Element, place: Place): Block {
  const cellOf = (cell: Element, row: number): TableCell => {
    if (isTrue(cell.attributes.hMerge)) return { merged: "left" };
    if (isTrue(cell.attributes.vMerge)) return { merged: "above" };
    const text = inOneLine(textBlocks(child(cell, "txBody"), place));
    return row > 0 && text && findAll(cell, "r").every((run) => isTrue(child(run, "rPr")?.attributes.b))
      ? `**${text}**`
      : text;
  };
  return {
    text: tableText(childrenOf(table, "tr").map((row, at) => childrenOf(row, "tc").map((cell) => cellOf(cell, at)))),
  };
}

function shapeBlocks(shape: Element, place: Place): Block[] {
  const [about] = findAll(shape, "cNvPr");
  const { descr, hidden } = about?.attributes ?? {};
  if (placeholderOf(shape)?.type === "sldNum") return [];
  const blocks = contentOf(shape, descr, place);
  const address = place.file.target(place.part, child(about, "hlinkClick")?.attributes["ref:id"]);
  if (address?.includes(":")) blocks.push({ text: `(Link: <${address}>)` });
  return isTrue(hidden) && blocks.length > 0 ? [{ text: `(hidden text: ${inOneLine(blocks)})` }] : blocks;
}

function contentOf(shape: Element, description: string | undefined, place: Place): Block[] {
  if (shape.name === "grpSp") return inReadingOrder(shape, place.layout).flatMap((each) => shapeBlocks(each, place));
  if (findAll(shape, "videoFile", "audioFile").length > 0) return [{ text: "[video or sound, not read]" }];
  if (shape.name === "pic") return [{ text: picture(description) }];
  if (shape.name === "graphicFrame") {
    const objects = findAll(shape, "oleObj").map(({ attributes }) => ({
      text: `[an embedded object, not read: ${attributes.progId}]`,
    }));
    return [
      ...findAll(shape, "tbl").map((table) => tableBlock(table, place)),
      ...graphicBlocks(shape, place.file, place.part),
      ...objects,
    ];
  }
  if (!isTitle(shape)) return textBlocks(child(shape, "txBody"), place, (depth) => place.layout.levelOf(shape, depth));
  const title = inOneLine(textBlocks(child(shape, "txBody"), place));
  return title ? [{ text: `## ${title}` }] : [];
}

/** The title, and then the rest from the top down. Shapes that begin at about the same height go from left to right. */
function inReadingOrder(group: Element | undefined, layout: Layout): Element[] {
  const placed = (group?.children ?? [])
    .filter(({ name }) => SHAPES.includes(name))
    .map((shape) => {
      const { x = 0, y = 0 } = layout.boxOf(shape) ?? {};
      return { shape, x, band: isTitle(shape) ? -Infinity : Math.round(y / 20) };
    });
  return placed.sort((a, b) => a.band - b.band || a.x - b.x).map(({ shape }) => shape);
}

function notesOf({ file, part, layout }: Place): Block[] {
  const notes = file.target(part, "notesSlide") ?? "";
  const bodies = findAll(file.xml(notes), "sp").filter((shape) =>
    ["body", undefined].includes(placeholderOf(shape)?.type),
  );
  const text = bodies
    .flatMap((shape) => textBlocks(child(shape, "txBody"), { file, part: notes, layout }))
    .map(({ text }) => text)
    .join("\n");
  const comments = findAll(file.xml(file.target(part, "comments")), "cm").map(
    (comment) => textIn(child(comment, "text")) || drawnText(comment),
  );
  return [{ text: text && `(Notes: ${text})` }, ...comments.map((comment) => ({ text: `(Comment: ${comment})` }))];
}

/** Words that a layout or its master prints on every slide. They are given once. */
function backdropOf({ layout }: Place, seen: Set<string>): Block[] {
  const roots = layout.root?.attributes.showMasterSp === "0" ? [layout.root] : [layout.root, layout.master];
  const texts = roots
    .flatMap((root) => findAll(root, "sp"))
    .flatMap((shape) => (placeholderOf(shape) ? [] : drawnText(shape)));
  return texts
    .filter((text) => /\p{L}/u.test(text) && seen.size < seen.add(text).size)
    .map((text) => ({ text: `(On the slide's background: ${text})` }));
}

export function readSlides(file: Package, main: string): Slide[] {
  const deck = file.required(main);
  const height = pointsOf(child(deck, "sldSz")?.attributes.cy, 540);
  const seen = new Set<string>();
  return childrenOf(child(deck, "sldIdLst"), "sldId").map(({ attributes }) => {
    const part = file.target(main, attributes["ref:id"]) ?? "a slide";
    const root = file.required(part);
    const place = { file, part, layout: new Layout(file, file.target(part, "slideLayout")) };
    const shapes = inReadingOrder(child(root, "cSld", "spTree"), place.layout);
    const overflows = shapes.flatMap((shape) => {
      const excess = shape.name === "grpSp" ? undefined : overflowOf(shape, place.layout, height);
      return excess ? `"${brief(drawnText(shape), 40)}" overflows its space by about ${excess}%` : [];
    });
    const blocks = [
      ...shapes.flatMap((shape) => shapeBlocks(shape, place)),
      ...backdropOf(place, seen),
      ...notesOf(place),
    ];
    return { text: blocksText(blocks), hidden: !isTrue(root.attributes.show ?? "1"), overflows };
  });
}
