import { COLORS } from "../colors.ts";
import { SCHEMAS, tag } from "../office/xml.ts";

export const SPREADSHEET = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;

interface CellStyle {
  role: "plain" | "header" | "total";
  format?: string;
  right?: boolean;
  wraps?: boolean;
  /** Text that follows a column of figures is set in, or the two would touch. */
  setIn?: boolean;
}

const font = (look: string) => `<font>${look}<name val="Calibri"/><family val="2"/></font>`;
const FONTS = ['<sz val="11"/>', '<b/><sz val="11"/><color rgb="FFFFFFFF"/>', '<b/><sz val="11"/>'].map(font);
/** The format reserves the first two. */
const FILLS = [
  'patternType="none">',
  'patternType="gray125">',
  ...[COLORS.heading, COLORS.tint].map((color) => `patternType="solid"><fgColor rgb="FF${color}"/>`),
];
const BORDERS = ["<top/>", `<top style="thin"><color rgb="FF${COLORS.heading}"/></top>`];
const ROLES = { plain: [0, 0, 0], header: [1, 2, 0], total: [2, 3, 1] };
const FIRST_OWN_FORMAT = 164;

const list = (name: string, items: string[]) =>
  items.length > 0 ? tag(name, { count: items.length }, items.join("")) : "";

/** A workbook lists each combination of looks once, and its cells give their places in that list. */
export class CellStyles {
  readonly #styles = new Map<string, number>();
  readonly #formats: string[] = [];

  constructor() {
    this.indexOf({ role: "plain" });
  }

  indexOf({ role, format, right, wraps, setIn }: CellStyle): number {
    if (format && !this.#formats.includes(format)) this.#formats.push(format);
    const [fontId, fillId, borderId] = ROLES[role];
    const alignment = tag("alignment", {
      horizontal: right ? "right" : setIn ? "left" : undefined,
      indent: setIn ? 1 : undefined,
      vertical: role === "header" ? "center" : "top",
      wrapText: wraps ? 1 : undefined,
    });
    const numFmtId = format ? FIRST_OWN_FORMAT + this.#formats.indexOf(format) : 0;
    const applied = { applyNumberFormat: 1, applyFont: 1, applyFill: 1, applyBorder: 1, applyAlignment: 1 };
    const xml = tag("xf", { numFmtId, fontId, fillId, borderId, xfId: 0, ...applied }, alignment);
    if (!this.#styles.has(xml)) this.#styles.set(xml, this.#styles.size);
    return this.#styles.get(xml) ?? 0;
  }

  xml(): string {
    const lists = [
      list(
        "numFmts",
        this.#formats.map((formatCode, at) => tag("numFmt", { numFmtId: FIRST_OWN_FORMAT + at, formatCode })),
      ),
      list("fonts", FONTS),
      list(
        "fills",
        FILLS.map((fill) => `<fill><patternFill ${fill}</patternFill></fill>`),
      ),
      list(
        "borders",
        BORDERS.map((top) => `<border><left/><right/>${top}<bottom/><diagonal/></border>`),
      ),
      list("cellStyleXfs", ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>']),
      list("cellXfs", [...this.#styles.keys()]),
      list("cellStyles", ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
    ];
    return `<styleSheet ${SPREADSHEET}>${lists.join("")}</styleSheet>`;
  }
}
