import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { Image } from "../../model/model.ts";
import { isObject, parseJson } from "../../text/json.ts";
import type { ToolResult } from "../tool.ts";

const isShowable = ({ mimeType }: { mimeType: string }) => /^image\/(png|jpeg|gif|webp)$/.test(mimeType);

/** Servers often send the same value twice: as text, and as it is or wrapped in one field. */
function repeats(structured: unknown, content: ContentBlock[]): boolean {
  const texts = content.flatMap((block) => (block.type === "text" ? block.text : []));
  const shown = [content, texts, texts.map(parseJson), ...texts, ...texts.map(parseJson)];
  const fields = isObject(structured) ? Object.values(structured) : [];
  const forms = fields.length === 1 ? [structured, ...fields] : [structured];
  return content.length > 0 && forms.some((form) => shown.some((each) => isDeepStrictEqual(form, each)));
}

export function resultOf({ content, structuredContent, isError }: CallToolResult, seesImages: boolean): ToolResult {
  const images: Image[] = [];
  const lines = content.map((block) => {
    if (block.type !== "image" || !seesImages || !isShowable(block)) return textOf(block);
    images.push({ mediaType: block.mimeType, data: block.data });
    return "(An image, attached.)";
  });
  if (structuredContent !== undefined && !repeats(structuredContent, content))
    lines.push(JSON.stringify(structuredContent));
  return {
    output: lines.join("\n") || "(no output)",
    ...(isError && { failed: true }),
    ...(images.length > 0 && { images }),
  };
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource_link":
      return `${block.name}: ${block.uri}`;
    case "resource":
      return "text" in block.resource ? block.resource.text : `(${block.resource.uri} is binary and cannot be shown.)`;
    default:
      return `(${block.mimeType} content, which cannot be shown to this model.)`;
  }
}
