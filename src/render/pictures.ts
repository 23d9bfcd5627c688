import { imageSize } from "image-size";
import { isWholeImage } from "../documents/image.ts";
import { Refusal } from "../errors.ts";
import type { Picture, Supplies } from "./content.ts";

const LONGEST_SIDE = 2400;

function measured(bytes: Buffer, name: string) {
  try {
    return imageSize(bytes);
  } catch {
    throw new Refusal(`${name} is not an image. Use a PNG, JPEG, SVG, GIF or WebP file.`);
  }
}

/** Every format can hold PNG and JPEG, so other images are drawn as PNG, as are photos that were taken sideways. */
async function asPng(bytes: Buffer, name: string, isVector: boolean) {
  const { createCanvas, loadImage } = await import("@napi-rs/canvas").catch(() => {
    throw new Refusal(
      `${name} has to be converted, which needs a package that this install lacks (@napi-rs/canvas). Use a PNG or JPEG file.`,
    );
  });
  const image = await loadImage(bytes).catch(() => Promise.reject(new Refusal(`${name} is damaged.`)));
  const { width, height } = image;
  const scale = Math.min(isVector ? 3 : 1, LONGEST_SIDE / Math.max(width, height));
  const canvas = createCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return { bytes: await canvas.encode("png"), type: "png" as const, width, height };
}

/** `source` is a path or a `data:` address. */
export async function loadPicture(source: string, description: string, supplies: Supplies): Promise<Picture> {
  const inline = /^data:[^,]*;base64,(.*)$/s.exec(source)?.[1];
  const bytes = inline ? Buffer.from(inline, "base64") : await supplies.read(source);
  const name = inline ? "An embedded image" : source;
  const { type, width, height, orientation = 1 } = measured(bytes, name);
  if ((type !== "png" && type !== "jpg") || orientation > 1)
    return { ...(await asPng(bytes, name, type === "svg")), description };
  const own = type === "png" ? "png" : "jpeg";
  if (!isWholeImage(bytes, `image/${own}`)) throw new Refusal(`${name} is damaged.`);
  return { bytes, type: own, width, height, description };
}
