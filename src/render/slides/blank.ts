/** The master and the layouts of a deck that has no template. */
import { Parts } from "../office/parts.ts";
import { THEME } from "../office/theme.ts";
import { emu, NAMESPACES, tag } from "../office/xml.ts";
import { band, fill, shapeTree, textShape } from "./shapes.ts";

export const MAIN = "ppt/presentation.xml";
export const DECK_NAMESPACES = `${NAMESPACES.a} ${NAMESPACES.r} ${NAMESPACES.p}`;

const MASTER = "ppt/slideMasters/slideMaster1.xml";
const COLOR_MAP =
  '<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" accent3="accent3" accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>';
const MUTED = '<a:lumMod val="65000"/><a:lumOff val="35000"/>';

/** As wide as the slide, less its margins. */
const across = (y: number, height: number, x = 54) => ({ x, y, width: 960 - 2 * x, height });
const body = (anchor: string) =>
  `<a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="${anchor}"><a:normAutofit/></a:bodyPr>`;
const prompt = (text: string) => `<a:p><a:r><a:rPr lang="en-US"/><a:t>${text}</a:t></a:r></a:p>`;

function type(size: number, color: string, isHeading = false): string {
  const fonts = ["latin:lt", "ea:ea", "cs:cs"].map((each) =>
    each.replace(/(\w+):(\w+)/, `<a:$1 typeface="+${isHeading ? "mj" : "mn"}-$2"/>`),
  );
  return `<a:defRPr sz="${size * 100}" b="${Number(isHeading)}">${color}${fonts.join("")}</a:defRPr>`;
}

const plainLevel = (look: string, align = "l") =>
  `<a:lvl1pPr marL="0" indent="0" algn="${align}"><a:buNone/>${look}</a:lvl1pPr>`;

const bulletLevels = [22, 19, 17, 16, 16].map((size, at) => {
  const bullet = `<a:buClr><a:schemeClr val="accent1"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="${at % 2 ? "–" : "•"}"/>`;
  const before = `<a:spcBef><a:spcPct val="${at === 0 ? 60_000 : 25_000}"/></a:spcBef>`;
  return tag(
    `a:lvl${at + 1}pPr`,
    { marL: emu(22 * (at + 1)), indent: -emu(22), algn: "l" },
    before + bullet + type(size, fill("tx1")),
  );
});

export const SLIDE_NUMBER = (number: number | string): string =>
  `<a:p><a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum"><a:rPr lang="en-US"/><a:t>${number}</a:t></a:fld></a:p>`;

const TITLE = { name: "Title", placeholder: { type: "title" }, paragraphs: prompt("Title") };
const CONTENT = { name: "Content", placeholder: { index: "1" }, paragraphs: prompt("Text") };
const NUMBER = { name: "Slide number", placeholder: { type: "sldNum", index: "12" }, paragraphs: SLIDE_NUMBER("‹#›") };

const MASTER_SHAPES = [
  band({ x: 0, y: 0, width: 960, height: 8 }, "tx2"),
  textShape({ ...TITLE, box: across(28, 72), body: body("ctr") }),
  textShape({ ...CONTENT, placeholder: { type: "body", index: "1" }, box: across(116, 376), body: body("t") }),
  textShape({
    ...NUMBER,
    box: { x: 846, y: 504, width: 60, height: 20 },
    body: body("ctr"),
    levels: plainLevel(type(11, fill("tx1", MUTED)), "r"),
  }),
];

function opening(title: string, below: string, size: number, color: string, quiet: string): string[] {
  return [
    textShape({
      ...TITLE,
      placeholder: { type: title },
      box: across(120, 160, 80),
      body: body("b"),
      levels: plainLevel(type(size, fill(color), true)),
    }),
    textShape({
      ...CONTENT,
      placeholder: { type: below, index: "1" },
      box: across(304, 130, 80),
      body: body("t"),
      levels: plainLevel(type(20, quiet)),
    }),
    band({ x: 0, y: 516, width: 960, height: 24 }, "accent1"),
  ];
}

const LAYOUTS = [
  {
    type: "title",
    name: "Title Slide",
    background: "tx2",
    shapes: opening("ctrTitle", "subTitle", 44, "bg1", fill("bg2")),
  },
  { type: "obj", name: "Title and Content", shapes: [TITLE, CONTENT, NUMBER].map(textShape) },
  {
    type: "secHead",
    name: "Section Header",
    background: "bg2",
    shapes: opening("title", "body", 36, "tx2", fill("tx1", MUTED)),
  },
  { type: "titleOnly", name: "Title Only", shapes: [TITLE, NUMBER].map(textShape) },
];

export function blankDeck(): Uint8Array {
  const parts = new Parts();
  const layouts = LAYOUTS.map(({ type, shapes, ...look }, at) => {
    const xml = `<p:sldLayout ${DECK_NAMESPACES} type="${type}" showMasterSp="${Number(!look.background)}" preserve="1">${shapeTree(shapes, look)}<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sldLayout>`;
    const part = parts.add(`ppt/slideLayouts/slideLayout${at + 1}.xml`, xml, "presentationml.slideLayout+xml");
    parts.relate(part, "slideMaster", MASTER);
    return tag("p:sldLayoutId", { id: 2 ** 31 + at + 1, "r:id": parts.relate(MASTER, "slideLayout", part) });
  });
  const title = `<a:lvl1pPr algn="l"><a:lnSpc><a:spcPct val="90000"/></a:lnSpc><a:buNone/>${type(30, fill("tx2"), true)}</a:lvl1pPr>`;
  const styles = `<p:txStyles><p:titleStyle>${title}</p:titleStyle><p:bodyStyle>${bulletLevels.join("")}</p:bodyStyle><p:otherStyle>${plainLevel(type(18, fill("tx1")))}</p:otherStyle></p:txStyles>`;
  const master = `${shapeTree(MASTER_SHAPES, { background: "bg1" })}${COLOR_MAP}<p:sldLayoutIdLst>${layouts.join("")}</p:sldLayoutIdLst>${styles}`;
  parts.add(MASTER, `<p:sldMaster ${DECK_NAMESPACES}>${master}</p:sldMaster>`, "presentationml.slideMaster+xml");
  const theme = parts.add("ppt/theme/theme1.xml", THEME, "theme+xml");
  for (const owner of [MASTER, MAIN]) parts.relate(owner, "theme", theme);
  parts.relate(
    MAIN,
    "presProps",
    parts.add("ppt/presProps.xml", `<p:presentationPr ${DECK_NAMESPACES}/>`, "presentationml.presProps+xml"),
  );
  const masters = `<p:sldMasterIdLst>${tag("p:sldMasterId", { id: 2 ** 31, "r:id": parts.relate(MAIN, "slideMaster", MASTER) })}</p:sldMasterIdLst>`;
  const sizes = `<p:sldSz cx="${emu(960)}" cy="${emu(540)}"/><p:notesSz cx="6858000" cy="9144000"/>`;
  parts.add(
    MAIN,
    `<p:presentation ${DECK_NAMESPACES}>${masters}${sizes}</p:presentation>`,
    "presentationml.presentation.main+xml",
  );
  return parts.save(MAIN);
}

/** Adds the page on which notes are printed, and returns its name. */
export function addNotesMaster(parts: Parts): string {
  const slide = textShape({
    name: "Slide",
    placeholder: { type: "sldImg", index: "2" },
    box: { x: 54, y: 60, width: 432, height: 243 },
    paragraphs: "",
  });
  const notes = textShape({
    ...CONTENT,
    placeholder: { type: "body", index: "1" },
    box: { x: 54, y: 330, width: 432, height: 330 },
  });
  const xml = `<p:notesMaster ${DECK_NAMESPACES}>${shapeTree([slide, notes])}${COLOR_MAP}<p:notesStyle>${plainLevel(type(12, fill("tx1")))}</p:notesStyle></p:notesMaster>`;
  const part = parts.add(parts.freeName("ppt/notesMasters/notesMaster#.xml"), xml, "presentationml.notesMaster+xml");
  parts.relate(part, "theme", parts.add(parts.freeName("ppt/theme/theme#.xml"), THEME, "theme+xml"));
  return part;
}
