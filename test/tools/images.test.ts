import photon from "@silvia-odwyer/photon-node";
import { expect, test } from "vitest";
import { fitImages, measureImage } from "../../src/tools/images.ts";
import { pictureOfSize, pngOfSize } from "../support/pictures.ts";

const image = (bytes, mediaType = "image/png") => ({ mediaType, data: Buffer.from(bytes).toString("base64") });
const bytesOf = ({ data }) => Buffer.from(data, "base64");

test("each format's header gives its size", () => {
  const picture = pictureOfSize(30, 20);
  const gif = Buffer.from("GIF89a\x1e\0\x14\0", "latin1");
  const all = [picture.get_bytes(), picture.get_bytes_jpeg(80), picture.get_bytes_webp(), gif];
  expect(all.map((bytes) => measureImage(Buffer.from(bytes)))).toEqual(
    ["png", "jpeg", "webp", "gif"].map((type) => ({ mediaType: `image/${type}`, width: 30, height: 20 })),
  );
});

test("a small image keeps its bytes, under its real type", async () => {
  const jpeg = pictureOfSize(30, 20).get_bytes_jpeg(80);
  expect(await fitImages([image(jpeg)])).toEqual({ images: [image(jpeg, "image/jpeg")], notes: [] });
});

test("a long screenshot is cut in parts at full size, in order", async () => {
  const { images, notes } = await fitImages([image(pngOfSize(50, 9000))]);
  expect(images.map((part) => measureImage(bytesOf(part)))).toMatchObject(Array(5).fill({ width: 50, height: 1800 }));
  const firstPixel = (part) => photon.PhotonImage.new_from_byteslice(bytesOf(part)).get_raw_pixels()[0];
  expect(images.map(firstPixel)).toEqual([0, 0, 0, 255, 255]);
  expect(notes).toEqual(["[An image of 50 × 9000 pixels is shown in 5 parts, top to bottom.]"]);
});

test("a large image is shrunk, and a large damaged one is left out with a note", async () => {
  const large = pngOfSize(2100, 840);
  const { images, notes } = await fitImages([image(large), image(large.subarray(0, 100))]);
  expect(images.map((each) => measureImage(bytesOf(each)))).toMatchObject([{ width: 2000, height: 800 }]);
  expect(notes).toEqual([expect.stringContaining("shown smaller"), expect.stringContaining("it is damaged")]);
});
