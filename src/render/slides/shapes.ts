/** The XML of what stands on a slide. */
import type { Box } from "../../documents/slides/inheritance.ts";
import { emu, tag } from "../office/xml.ts";

export const fill = (color: string, shade = ""): string =>
  `<a:solidFill><a:schemeClr val="${color}">${shade}</a:schemeClr></a:solidFill>`;

/** The colour of text, at so many percent of its strength. It suits a light or a dark background. */
export const faint = (percent: number): string => fill("tx1", `<a:alpha val="${percent}000"/>`);

const transform = ({ x, y, width, height }: Box) =>
  `<a:off x="${emu(x)}" y="${emu(y)}"/><a:ext cx="${emu(width)}" cy="${emu(height)}"/>`;
const outline = (box: Box) => `<a:xfrm>${transform(box)}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`;

/** Shapes are numbered once their slide is complete. */
const identity = (name: string, description?: string) => tag("p:cNvPr", { id: 0, name, descr: description });

/** A text box takes nothing from the layout, so it names the theme's colour and font itself. */
const THEME_TYPE = [1, 2, 3]
  .map(
    (level) => `<a:lvl${level}pPr><a:defRPr>${fill("tx1")}<a:latin typeface="+mn-lt"/></a:defRPr></a:lvl${level}pPr>`,
  )
  .join("");

export interface TextShape {
  name: string;
  /** Without one, it is a text box. */
  placeholder?: { type?: string; index?: string };
  /** Without one, it is where the layout has it. */
  box?: Box;
  paragraphs: string;
  /** Its `bodyPr` and its `lstStyle`'s content. */
  body?: string;
  levels?: string;
}

export function textShape({
  name,
  placeholder,
  box,
  paragraphs,
  body = "<a:bodyPr/>",
  levels = placeholder ? "" : THEME_TYPE,
}: TextShape): string {
  const role = placeholder
    ? `<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr>${tag("p:ph", { type: placeholder.type === "obj" ? undefined : placeholder.type, idx: placeholder.index })}</p:nvPr>`
    : '<p:cNvSpPr txBox="1"/><p:nvPr/>';
  return `<p:sp><p:nvSpPr>${identity(name)}${role}</p:nvSpPr><p:spPr>${box ? outline(box) : ""}</p:spPr><p:txBody>${body}<a:lstStyle>${levels}</a:lstStyle>${paragraphs || "<a:p/>"}</p:txBody></p:sp>`;
}

export const band = (box: Box, color: string): string =>
  `<p:sp><p:nvSpPr>${identity("Band")}<p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr>${outline(box)}${fill(color)}<a:ln><a:noFill/></a:ln></p:spPr></p:sp>`;

export const pictureShape = (id: string, box: Box, description: string): string =>
  `<p:pic><p:nvPicPr>${identity("Picture", description)}<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr><p:blipFill><a:blip r:embed="${id}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr>${outline(box)}</p:spPr></p:pic>`;

/** For a table or a chart. */
export const frameShape = (name: string, graphic: string, box: Box, description?: string): string =>
  `<p:graphicFrame><p:nvGraphicFramePr>${identity(name, description)}<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><p:xfrm>${transform(box)}</p:xfrm>${graphic}</p:graphicFrame>`;

export function shapeTree(
  shapes: string[],
  { name, background = "" }: { name?: string; background?: string } = {},
): string {
  let id = 1;
  const numbered = shapes.join("").replaceAll('<p:cNvPr id="0"', () => `<p:cNvPr id="${++id}"`);
  const ground = background && `<p:bg><p:bgPr>${fill(background)}<a:effectLst/></p:bgPr></p:bg>`;
  const tree = `<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>${numbered}</p:spTree>`;
  return tag("p:cSld", { name }, ground + tree);
}
