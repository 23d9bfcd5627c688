import photon from "@silvia-odwyer/photon-node";

/** A picture whose first half, by rows, is black and whose second is white. */
export function pictureOfSize(width, height) {
  const pixels = new Uint32Array(width * height).fill(0xffffffff).fill(0xff000000, 0, (width * height) >> 1);
  return new photon.PhotonImage(new Uint8Array(pixels.buffer), width, height);
}

export const pngOfSize = (width, height) => Buffer.from(pictureOfSize(width, height).get_bytes());
