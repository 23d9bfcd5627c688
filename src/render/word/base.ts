/** What a Word document is before it has any content: a blank of ours, or a user's file with its content taken out. */
import { child, findAll, parseXml, settingOf } from "../../documents/xml.ts";
import { COLORS } from "../colors.ts";
import type { Content } from "../content.ts";
import { Parts } from "../office/parts.ts";
import { THEME } from "../office/theme.ts";
import { NAMESPACES, tag } from "../office/xml.ts";
import { blankStyles, completeStyles, languageAttributes, type StyleName, w } from "./styles.ts";

export const MAIN = "word/document.xml";

const KEPT = new Set(["styles", "theme", "numbering", "fontTable", "header", "footer"]);

export interface Base {
  parts: Parts;
  /** The `sectPr`: the page's size, margins, headers and footers. */
  section: string;
  /** The room for text on a page, in points. */
  width: number;
  height: number;
  idOf(style: StyleName): string;
  accent: string;
  /** The style of the template's own tables. */
  tableStyle: string | undefined;
}

function blankSection(parts: Parts, { paper, rightToLeft }: Content): string {
  const field = [
    '<w:fldChar w:fldCharType="begin"/>',
    "<w:instrText>PAGE</w:instrText>",
    '<w:fldChar w:fldCharType="separate"/>',
    "<w:t>1</w:t>",
    '<w:fldChar w:fldCharType="end"/>',
  ];
  const number = `<w:p><w:pPr>${w("pStyle", "Footer")}${w("jc", "center")}</w:pPr>${field.map((each) => `<w:r>${each}</w:r>`).join("")}</w:p>`;
  const footer = parts.add(
    "word/footer1.xml",
    `<w:ftr ${NAMESPACES.w}>${number}</w:ftr>`,
    "wordprocessingml.footer+xml",
  );
  const size = tag("w:pgSz", {
    "w:w": Math.round(paper.width * 20),
    "w:h": Math.round(paper.height * 20),
    "w:orient": paper.width > paper.height ? "landscape" : undefined,
  });
  const margins =
    '<w:pgMar w:top="1304" w:right="1304" w:bottom="1304" w:left="1304" w:header="652" w:footer="652" w:gutter="0"/>';
  return `<w:sectPr><w:footerReference w:type="default" r:id="${parts.relate(MAIN, "footer", footer)}"/>${size}${margins}${rightToLeft ? w("bidi") : ""}</w:sectPr>`;
}

/** The last section's page, with the headers and footers that it takes over from those before it. */
function lastSection(document: string): string | undefined {
  const plain = document.replace(/<w:sectPrChange.*?<\/w:sectPrChange>/gs, "");
  const sections = [...plain.matchAll(/<w:sectPr\b[^>]*(?<!\/)>(.*?)<\/w:sectPr>/gs)].map(([, inner = ""]) => inner);
  const reference = /<w:(header|footer)Reference [^>]*>/g;
  const references = new Map(
    [...sections.join("").matchAll(reference)].map(([whole, kind]) => [`${kind}${/w:type="\w+"/.exec(whole)}`, whole]),
  );
  const own = sections
    .at(-1)
    ?.replace(reference, "")
    .replace(/<w:printerSettings[^>]*>|<w\d+:[^>]*>/g, "");
  return own && `<w:sectPr>${[...references.values()].join("")}${own}</w:sectPr>`;
}

function settingsOf(language: string, evenAndOdd: boolean): string {
  const notes = '<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>';
  const mode =
    '<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>';
  return `<w:settings ${NAMESPACES.w}>${evenAndOdd ? w("evenAndOddHeaders") : ""}${notes}${mode}${tag("w:themeFontLang", languageAttributes(language))}</w:settings>`;
}

function roomIn(section: string) {
  const root = parseXml(section);
  const points = (element: string, name: string, otherwise: number) =>
    Math.abs(Number(child(root, element)?.attributes[name]) / 20) || otherwise;
  const columns = Number(child(root, "cols")?.attributes.num ?? 1);
  const width = points("pgSz", "w", 595) - points("pgMar", "left", 72) - points("pgMar", "right", 72);
  return {
    width: (width - (columns - 1) * 36) / columns,
    height: points("pgSz", "h", 842) - points("pgMar", "top", 72) - points("pgMar", "bottom", 72),
  };
}

export function wordBase(content: Content, template: Uint8Array | undefined): Base {
  const parts = template ? Parts.of(template) : new Parts();
  const document = parts.text(MAIN) ?? "";
  const evenAndOdd = /<w:evenAndOddHeaders\s*\/>/.test(parts.text(parts.related(MAIN, "settings")[0]) ?? "");
  const kept = lastSection(document);
  parts.keepRelationships(MAIN, ({ type, id }) => KEPT.has(type) && (!/er$/.test(type) || !!kept?.includes(`"${id}"`)));
  parts.keepOnlyWhat(MAIN);
  const partOf = (type: string, name: string) => {
    if (parts.related(MAIN, type).length === 0) parts.relate(MAIN, type, name);
    return parts.related(MAIN, type)[0] ?? name;
  };
  const [theme, styles] = [partOf("theme", "word/theme/theme1.xml"), partOf("styles", "word/styles.xml")];
  const [own] = findAll(parseXml(parts.text(theme) ?? "<none/>"), "accent1");
  const accent = settingOf(own, "srgbClr") ?? COLORS.heading;
  if (!own) parts.add(theme, THEME, "theme+xml");
  const { xml, idOf } = completeStyles(parts.text(styles) ?? blankStyles(content.language), accent);
  parts.add(styles, xml, "wordprocessingml.styles+xml");
  parts.add(
    partOf("settings", "word/settings.xml"),
    settingsOf(content.language, evenAndOdd),
    "wordprocessingml.settings+xml",
  );
  const section = kept ?? blankSection(parts, content);
  const used = /<w:tblStyle w:val="([^"]+)"/.exec(document)?.[1];
  const setsHeaders = findAll(parseXml(xml), "style").some(
    (style) => style.attributes.styleId === used && child(style, "tblStylePr"),
  );
  return { parts, section, ...roomIn(section), idOf, accent, tableStyle: setsHeaders ? used : undefined };
}
