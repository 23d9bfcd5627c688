/** Writing XML. */

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** Safe as text and in an attribute. The characters that XML cannot hold are dropped. */
export const escaped = (text: string): string =>
  text.replace(/[&<>"]/g, (sign) => ENTITIES[sign] ?? "").replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "");

/** An attribute that is undefined is left out. `content` is XML already. */
export function tag(
  name: string,
  attributes: Record<string, string | number | undefined> = {},
  content?: string,
): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escaped(String(value))}"`,
  );
  return `<${name}${written.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}

export const SCHEMAS = "http://schemas.openxmlformats.org";

export const NAMESPACES = {
  a: `xmlns:a="${SCHEMAS}/drawingml/2006/main"`,
  c: `xmlns:c="${SCHEMAS}/drawingml/2006/chart"`,
  p: `xmlns:p="${SCHEMAS}/presentationml/2006/main"`,
  r: `xmlns:r="${SCHEMAS}/officeDocument/2006/relationships"`,
  w: `xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"`,
  wp: `xmlns:wp="${SCHEMAS}/drawingml/2006/wordprocessingDrawing"`,
  pic: `xmlns:pic="${SCHEMAS}/drawingml/2006/picture"`,
};

/** Drawings are measured in English Metric Units. */
export const emu = (points: number): number => Math.round(points * 12_700);
