/** What people add to a PDF is not part of a page's own text: form entries, typed text, notes, marks and links. */
import { oneLine } from "../../text/plain.ts";
import { checkBox } from "../prose.ts";
import type { PrintedItem } from "./layout.ts";
import { type Rectangle, textWithin } from "./spans.ts";

/** The fields that pdf.js gives, of those that are used here. */
export interface Annotation {
  subtype: string;
  rect: number[];
  quadPoints?: Float32Array;
  contentsObj?: { str: string };
  titleObj?: { str: string };
  textContent?: string[];
  url?: string;
  unsafeUrl?: string;
  file?: { filename: string };
  fieldName?: string;
  fieldValue?: string | string[] | null;
  alternativeText?: string;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
}

function boxesOf({ rect, quadPoints }: Annotation): Rectangle[] {
  if (!quadPoints) return [rect];
  return Array.from({ length: quadPoints.length / 8 }, (_, at) =>
    [0, 5, 2, 1].map((place) => quadPoints[at * 8 + place] ?? 0),
  );
}

function fieldText(field: Annotation, items: PrintedItem[]): string {
  const { fieldName, fieldValue, alternativeText, options, rect } = field;
  const name = oneLine(alternativeText || fieldName || "");
  if (field.checkBox || field.radioButton) {
    const [, bottom = 0, right = 0, top = 0] = rect;
    const beside = textWithin(items, [[right, bottom, right + 90, top]]);
    const checked = fieldValue !== "Off" && fieldValue === (field.buttonValue ?? field.exportValue);
    return `${checkBox(checked)} ${name}${field.radioButton ? `: ${field.buttonValue}` : ""}${beside ? ` (beside "${beside}")` : ""}`;
  }
  const values = [fieldValue ?? []]
    .flat()
    .map((value) => options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value);
  return values.some(Boolean) ? `${name}: ${values.join(", ")}` : "";
}

const MARKS: Record<string, string> = {
  Highlight: "Highlighted",
  Underline: "Underlined",
  Squiggly: "Underlined",
  StrikeOut: "Crossed out",
  Redact: "Marked for redaction",
};
const OTHERS: Record<string, string> = {
  FreeText: "Typed on the page",
  Text: "Comment",
  Caret: "Inserted",
  Stamp: "Stamp",
  Ink: "Drawn by hand",
  FileAttachment: "Attached file, not read",
};

export function annotationText(annotation: Annotation, items: PrintedItem[]): string {
  const { subtype, contentsObj, titleObj, textContent, file, url = annotation.unsafeUrl } = annotation;
  if (subtype === "Widget") return fieldText(annotation, items);
  const under = () => textWithin(items, boxesOf(annotation));
  if (subtype === "Link") return url && !under().includes(url) ? `(Link: ${under()} <${url}>)` : "";
  const said = oneLine(file?.filename ?? (contentsObj?.str || textContent?.join(" ") || ""));
  const by = titleObj?.str && subtype !== "FreeText" ? ` by ${oneLine(titleObj.str)}` : "";
  if (MARKS[subtype]) return `(${MARKS[subtype]}${by}: "${under()}"${said && `. Comment: ${said}`})`;
  if (subtype === "Popup" || (!said && !["Stamp", "Ink"].includes(subtype))) return "";
  return `(${OTHERS[subtype] ?? "Comment"}${by}: ${said || "a picture, not read"})`;
}
