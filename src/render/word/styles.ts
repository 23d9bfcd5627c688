/** The styles that a document is set in. A template's own are used where it has them. */
import { childrenOf, parseXml, settingOf } from "../../documents/xml.ts";
import { COLORS } from "../colors.ts";
import { NAMESPACES, tag } from "../office/xml.ts";

/** An element that only has a value. */
export const w = (name: string, value?: string | number): string => tag(`w:${name}`, { "w:val": value });

export const size = (points: number): string => w("sz", points * 2) + w("szCs", points * 2);
export const BOLD = w("b") + w("bCs");
export const ITALIC = w("i") + w("iCs");

export const spacing = (before: number, after: number, line?: number): string =>
  tag("w:spacing", {
    "w:before": before * 20,
    "w:after": after * 20,
    "w:line": line && Math.round(line * 240),
    "w:lineRule": line && "auto",
  });

export const border = (side: string, eighths: number, color: string, space = 0): string =>
  tag(`w:${side}`, { "w:val": "single", "w:sz": eighths, "w:space": space, "w:color": color });

export const shading = (color: string): string =>
  tag("w:shd", { "w:val": "clear", "w:color": "auto", "w:fill": color });

const MONOSPACE = '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/>';
const KEEP = w("keepNext") + w("keepLines");

const heading = (level: number, points: number) => ({
  paragraph: KEEP + spacing(level === 1 ? 18 : 12, level === 1 ? 6 : 4, 1) + w("outlineLvl", level - 1),
  run: BOLD + w("color", COLORS.heading) + size(points),
});

/** By Word's own names. One with no `paragraph` is for characters. */
const STYLES = {
  Title: { paragraph: KEEP + spacing(0, 8, 1), run: BOLD + w("color", COLORS.heading) + size(26) },
  Subtitle: { paragraph: w("keepNext") + spacing(0, 6, 1), run: w("color", COLORS.muted) + size(13) },
  "heading 1": heading(1, 16),
  "heading 2": heading(2, 13),
  "heading 3": heading(3, 11.5),
  "heading 4": heading(4, 11),
  "heading 5": heading(5, 11),
  "heading 6": heading(6, 11),
  "List Paragraph": { paragraph: spacing(0, 4), run: "" },
  Quote: {
    paragraph: `<w:pBdr>${border("left", 18, COLORS.rule, 10)}</w:pBdr><w:ind w:left="360" w:right="360"/>`,
    run: w("color", COLORS.muted),
  },
  "Source Code": {
    paragraph: w("keepLines") + shading(COLORS.tint) + spacing(4, 10, 1),
    run: MONOSPACE + w("noProof") + size(9),
  },
  caption: { paragraph: spacing(6, 6, 1), run: BOLD + w("color", COLORS.muted) + size(9.5) },
  "Table Text": { paragraph: spacing(3, 3, 1), run: size(10) },
  "footnote text": { paragraph: spacing(0, 2, 1), run: size(8.5) },
  footer: { paragraph: spacing(0, 0, 1), run: w("color", COLORS.muted) + size(9) },
  "footnote reference": { run: w("vertAlign", "superscript") },
  Hyperlink: { run: w("color", COLORS.link) + w("u", "single") },
  "Verbatim Char": { run: MONOSPACE + w("noProof") + size(10) },
} satisfies Record<string, { paragraph?: string; run: string }>;

export type StyleName = keyof typeof STYLES;

export function blankStyles(language: string): string {
  const fonts =
    '<w:rFonts w:asciiTheme="minorHAnsi" w:eastAsiaTheme="minorEastAsia" w:hAnsiTheme="minorHAnsi" w:cstheme="minorBidi"/>';
  const languages = tag("w:lang", languageAttributes(language));
  const run = `<w:rPrDefault><w:rPr>${fonts}${size(11)}${languages}</w:rPr></w:rPrDefault>`;
  const paragraph = `<w:pPrDefault><w:pPr>${w("widowControl")}${spacing(0, 8, 1.1)}</w:pPr></w:pPrDefault>`;
  const normal = `<w:style w:type="paragraph" w:default="1" w:styleId="Normal">${w("name", "Normal")}${w("qFormat")}</w:style>`;
  return `<w:styles ${NAMESPACES.w}><w:docDefaults>${run}${paragraph}</w:docDefaults>${normal}</w:styles>`;
}

/** Word keeps three languages at once: one for East Asian scripts, one for complex ones, and one for the rest. */
export function languageAttributes(language: string) {
  const kind = /^(zh|ja|ko)/.test(language) ? "eastAsia" : /^(ar|he|fa|ur|th|hi)/.test(language) ? "bidi" : "val";
  return { "w:val": "en-US", [`w:${kind}`]: language };
}

/** `styles.xml` with the styles that it lacks, and the id of each. Ids differ between Word's languages, and names do not. */
export function completeStyles(xml: string, accent: string): { xml: string; idOf: (name: StyleName) => string } {
  const present = childrenOf(parseXml(xml), "style");
  const ids = new Map(
    present.map((style) => [settingOf(style, "name")?.toLowerCase(), style.attributes.styleId ?? ""]),
  );
  const added = Object.entries<{ paragraph?: string; run: string }>(STYLES).flatMap(([name, { paragraph, run }]) => {
    if (ids.has(name.toLowerCase())) return [];
    const id = name.replace(/(?:^| )(\w)/g, (_, letter) => letter.toUpperCase());
    ids.set(name.toLowerCase(), id);
    const normal = ids.get("normal") ?? "Normal";
    const ofParagraph =
      paragraph === undefined
        ? w("qFormat")
        : `${w("basedOn", normal)}${/Title|head/.test(name) ? w("next", normal) : ""}${w("qFormat")}<w:pPr>${paragraph}</w:pPr>`;
    const body = `${w("name", name)}${ofParagraph}<w:rPr>${run.replace(COLORS.heading, accent)}</w:rPr>`;
    return tag("w:style", { "w:type": paragraph === undefined ? "character" : "paragraph", "w:styleId": id }, body);
  });
  return {
    xml: xml.replace(/<\/\w+:styles>/, (end) => added.join("") + end),
    idOf: (name) => ids.get(name.toLowerCase()) ?? "",
  };
}
