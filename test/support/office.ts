/** Office files with the features that readers get wrong, written out as Word, Excel and mail programs store them. */
import { spawnSync } from "node:child_process";
import { strFromU8, unzipSync } from "fflate";
import { libreOffice } from "../../src/documents/libreoffice.ts";
import { render } from "../../src/render/render.ts";
import { zipWith } from "./documents.ts";

export const HAS_LIBREOFFICE = libreOffice() !== undefined;
export const HAS_POPPLER = spawnSync("pdftotext", ["-v"]).error === undefined;

const SCHEMAS = "http://schemas.openxmlformats.org";
const NAMESPACES = `xmlns:w="${SCHEMAS}/wordprocessingml/2006/main" xmlns:r="${SCHEMAS}/officeDocument/2006/relationships" xmlns:m="${SCHEMAS}/officeDocument/2006/math" xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"`;

export const run = (text: string, look = "") =>
  `<w:r><w:rPr>${look}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (content: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${content}</w:p>`;
export const item = (text: string, depth = 0, list = 1) =>
  paragraph(run(text), `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`);

const mark = (type: string, data = "") => `<w:r><w:fldChar w:fldCharType="${type}">${data}</w:fldChar></w:r>`;
export const field = (instruction: string, shown: string, data = "") =>
  `${mark("begin", data && `<w:ffData>${data}</w:ffData>`)}<w:r><w:instrText>${instruction}</w:instrText></w:r>${shown && mark("separate") + run(shown)}${mark("end")}`;

const level = (depth: number, format: string, text: string) =>
  `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;

/** List 1 counts 1., 1.1 and (a). List 2 is the same from 7, and the style "Article" counts in Roman numerals. */
export function wordWith(body: string) {
  const related = (type: string, target: string, more = "") =>
    `<Relationship Id="${type}" Type="${SCHEMAS}/officeDocument/2006/relationships/${type}" Target="${target}" ${more}/>`;
  const relationships = (all: string) =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${all}</Relationships>`;
  const type = (part: string, name = part) =>
    `<Override PartName="/word/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.${name}+xml"/>`;
  const parts = ["styles", "numbering", "comments"];
  return zipWith({
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${type("document", "document.main")}${parts.map((part) => type(part)).join("")}</Types>`,
    "_rels/.rels": relationships(related("officeDocument", "word/document.xml")),
    "word/_rels/document.xml.rels": relationships(
      parts.map((part) => related(part, `${part}.xml`)).join("") +
        related("hyperlink", "https://example.org/terms", 'TargetMode="External"'),
    ),
    "word/document.xml": `<w:document ${NAMESPACES}><w:body>${body}</w:body></w:document>`,
    "word/comments.xml": `<w:comments ${NAMESPACES}><w:comment w:id="4" w:author="Legal">${paragraph(run("Too low"))}</w:comment></w:comments>`,
    "word/styles.xml": `<w:styles ${NAMESPACES}><w:style w:type="paragraph" w:styleId="Article"><w:name w:val="Article"/><w:pPr><w:numPr><w:numId w:val="3"/></w:numPr><w:outlineLvl w:val="0"/></w:pPr></w:style></w:styles>`,
    "word/numbering.xml": `<w:numbering ${NAMESPACES}>
      <w:abstractNum w:abstractNumId="0">${level(0, "decimal", "%1.")}${level(1, "decimal", "%1.%2")}${level(2, "lowerLetter", "(%3)")}</w:abstractNum>
      <w:abstractNum w:abstractNumId="1">${level(0, "upperRoman", "Article %1")}</w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
      <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>
      <w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num></w:numbering>`,
  });
}

export const partsOf = (file: Uint8Array) =>
  Object.fromEntries(Object.entries(unzipSync(file)).map(([name, bytes]) => [name, strFromU8(bytes)]));

/** The file with some of its XML parts rewritten. */
export function edited(file: Uint8Array, edits: Record<string, (xml: string) => string>) {
  const parts = partsOf(file);
  for (const [name, edit] of Object.entries(edits)) parts[name] = edit(parts[name] ?? "");
  return zipWith(parts);
}

/** A mail whose body and attachments are in base64. */
export function mailWith(body: string, attachments: Record<string, string | Uint8Array> = {}) {
  const part = (headers: string, content: string | Uint8Array) =>
    `--cut\r\n${headers}\r\nContent-Transfer-Encoding: base64\r\n\r\n${Buffer.from(content).toString("base64").replace(/.{76}/g, "$&\r\n")}\r\n`;
  return [
    "From: Sales <sales@example.org>\r\nTo: finance@example.org\r\nSubject: =?utf-8?q?Gr=C3=BC=C3=9Fe?=\r\n",
    'MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary="cut"\r\n\r\n',
    part("Content-Type: text/plain; charset=utf-8", body),
    ...Object.entries(attachments).map(([name, content]) =>
      part(`Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename="${name}"`, content),
    ),
    "--cut--\r\n",
  ].join("");
}

/** Renders the first of these files. */
export function rendered(files: Record<string, string | Uint8Array>, to: string, options = {}) {
  return render({ from: Object.keys(files)[0], to, read: async (path) => Buffer.from(files[path]), ...options });
}
