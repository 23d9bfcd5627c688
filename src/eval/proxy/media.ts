import { z } from "zod";
import type { Image } from "../../model/model.ts";
import { isObject } from "../../text/json.ts";

/** The parts of a message that are not text, in any of the three formats. */

const IMAGE_PARTS = ["image", "image_url", "input_image"];
const OTHER_PARTS = ["document", "file", "input_file", "input_audio", "video_url", "computer_screenshot"];
const DATA_URL = /^data:([\w/+.-]+)(?:;[\w=.-]+)*;base64,/;

/** A string, or a list of parts. A part that is not text leaves a marker, and an image that is in it is kept too. */
export const contentSchema = z
  .unknown()
  .optional()
  .transform((content): { text: string; images?: Image[] } => {
    const images = [content].flat().flatMap((part) => imageIn(part) ?? []);
    return { text: flatten(content), ...(images.length > 0 && { images }) };
  });

export const contentText = z.unknown().optional().transform(flatten);

function flatten(content: unknown): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(flatten).join("\n");
  if (!isObject(content)) return "";
  const text = content.text ?? content.refusal;
  if (typeof text === "string") return text;
  return typeof content.type === "string" ? `[${content.type}]` : JSON.stringify(content);
}

/** Undefined for an image that is only named, by an address or a file's id. */
export function imageIn(part: unknown): Image | undefined {
  if (!isObject(part) || !IMAGE_PARTS.includes(String(part.type))) return undefined;
  const source = part.source ?? part.image_url;
  if (isObject(source) && typeof source.data === "string") {
    return { mediaType: String(source.media_type), data: source.data };
  }
  const url = isObject(source) ? source.url : source;
  const [head, mediaType] = (typeof url === "string" && DATA_URL.exec(url)) || [];
  return head && mediaType ? { mediaType, data: String(url).slice(head.length) } : undefined;
}

/** Names the first thing in a request that no translation can carry. */
export function mediaLostIn(value: unknown): string | undefined {
  if (Array.isArray(value)) return value.map(mediaLostIn).find((lost) => lost !== undefined);
  if (!isObject(value)) return undefined;
  const type = String(value.type);
  if (IMAGE_PARTS.includes(type)) return imageIn(value) ? undefined : "an image by its address or id";
  if (OTHER_PARTS.includes(type)) return `a part of the type "${type}"`;
  // A tool call's `input` is the model's own, and may hold anything.
  const inner = type.endsWith("tool_use") ? undefined : value.input;
  return mediaLostIn([value.messages, inner, value.content, value.output]);
}
