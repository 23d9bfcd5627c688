import { ACCENTS, COLORS } from "../colors.ts";
import { NAMESPACES } from "./xml.ts";

const SCHEME = {
  dk1: COLORS.text,
  lt1: "FFFFFF",
  dk2: COLORS.heading,
  lt2: COLORS.tint,
  ...Object.fromEntries(ACCENTS.map((color, at) => [`accent${at + 1}`, color])),
  hlink: COLORS.link,
  folHlink: COLORS.muted,
};

const colors = Object.entries(SCHEME).map(([name, color]) => `<a:${name}><a:srgbClr val="${color}"/></a:${name}>`);

const SCRIPT_FONTS = {
  Jpan: "Yu Gothic",
  Hans: "Microsoft YaHei",
  Hant: "Microsoft JhengHei",
  Hang: "Malgun Gothic",
  Arab: "Arial",
  Hebr: "Arial",
  Thai: "Leelawadee UI",
  Deva: "Nirmala UI",
};
const fonts = `<a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/>${Object.entries(SCRIPT_FONTS)
  .map(([script, font]) => `<a:font script="${script}" typeface="${font}"/>`)
  .join("")}`;

const FILL = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>';

/** The format wants three of each. */
const styles = [
  `<a:fillStyleLst>${FILL.repeat(3)}</a:fillStyleLst>`,
  `<a:lnStyleLst>${`<a:ln w="9525">${FILL}</a:ln>`.repeat(3)}</a:lnStyleLst>`,
  `<a:effectStyleLst>${"<a:effectStyle><a:effectLst/></a:effectStyle>".repeat(3)}</a:effectStyleLst>`,
  `<a:bgFillStyleLst>${FILL.repeat(3)}</a:bgFillStyleLst>`,
];

/** The colours and fonts of a file that has no template. */
export const THEME = `<a:theme ${NAMESPACES.a} name="Milepost"><a:themeElements><a:clrScheme name="Milepost">${colors.join("")}</a:clrScheme><a:fontScheme name="Milepost"><a:majorFont>${fonts}</a:majorFont><a:minorFont>${fonts}</a:minorFont></a:fontScheme><a:fmtScheme name="Milepost">${styles.join("")}</a:fmtScheme></a:themeElements></a:theme>`;
