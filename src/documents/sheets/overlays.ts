/** What an XLSX sheet shows besides its cells. */
import { oneLine } from "../../text/plain.ts";
import { cellName } from "../cells.ts";
import { drawnText, graphicBlocks } from "../graphics.ts";
import type { Package } from "../package.ts";
import { blocksText, checkBox, picture } from "../prose.ts";
import type { Sheet } from "../workbook.ts";
import { child, type Element, findAll, textIn } from "../xml.ts";

/** Excel stores a threaded comment as a plain one too, behind a notice for its older versions. */
const THREAD_NOTICE = /^\[[^\]]+\].*?linkid=870924\s*/s;

export function commentsOf(file: Package, part: string): Sheet["comments"] {
  return findAll(file.xml(file.target(part, "comments")), "comment").map((comment) => ({
    cell: comment.attributes.ref ?? "",
    text: oneLine(findAll(comment, "t").map(textIn).join("").replaceAll("_x000D_", "").replace(THREAD_NOTICE, "")),
  }));
}

function drawings(file: Package, part: string | undefined): string[] {
  return (file.xml(part)?.children ?? []).flatMap((anchor) => {
    const [row, column] = ["row", "col"].map((name) => Number(textIn(child(anchor, "from", name))));
    const shapes = findAll(anchor, "sp").filter((shape) => findAll(shape, "compatExt").length === 0);
    return [
      ...shapes
        .map((shape) => drawnText(shape))
        .filter(Boolean)
        .map((text) => `(Text box at ${cellName((row ?? 0) + 1, column ?? 0)}: ${text})`),
      ...findAll(anchor, "pic").map((each) => picture(findAll(each, "cNvPr")[0]?.attributes.descr)),
      blocksText(graphicBlocks(anchor, file, part ?? "")),
    ];
  });
}

/** Check boxes and option buttons are in VML, which is seldom well-formed XML. */
function controls(vml = ""): string[] {
  return vml.split(/<\w+:shape[ >]/).flatMap((shape) => {
    if (!/ObjectType="(Checkbox|Radio)"/.test(shape)) return [];
    const [column = 0, , row = 0] = /:Anchor>([^<]*)/.exec(shape)?.[1]?.split(",").map(Number) ?? [];
    const label = oneLine(/:textbox[^>]*>(.*?)<\/\w+:textbox>/s.exec(shape)?.[1]?.replace(/<[^>]*>/g, " ") ?? "");
    return `(At ${cellName(row + 1, column)}: ${checkBox(/:Checked>\s*1/.test(shape))} ${label.replaceAll("&amp;", "&")})`;
  });
}

function margins(root: Element): string[] {
  return (child(root, "headerFooter")?.children ?? []).flatMap((each) => {
    const text = oneLine(textIn(each).replace(/&(&|"[^"]*"|K\w{6}|\d+|\w)/g, (_, code) => (code === "&" ? "&" : " ")));
    return /\p{L}/u.test(text) && !/^page( of)?$/i.test(text)
      ? `(Page ${each.name.endsWith("Header") ? "header" : "footer"}: ${text})`
      : [];
  });
}

export function extrasOf(file: Package, part: string, root: Element): string[] {
  const objects = findAll(root, "oleObject").map(
    ({ attributes }) => `[an embedded object, not read: ${attributes.progId}]`,
  );
  const vml = file.text(file.target(part, child(root, "legacyDrawing")?.attributes["ref:id"]));
  return [
    ...drawings(file, file.target(part, "drawing")),
    ...controls(vml),
    ...objects,
    ...new Set(margins(root)),
  ].filter(Boolean);
}
