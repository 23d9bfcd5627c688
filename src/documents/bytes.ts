import { stat } from "node:fs/promises";
import { codeOf, messageOf, Refusal } from "../errors.ts";
import { readRange } from "../system/files.ts";

function refusalFor(error: unknown): Refusal {
  const code = codeOf(error);
  if (code === "ENOENT" || code === "ENOTDIR") return new Refusal("The file does not exist.");
  if (code === "EACCES" || code === "EPERM") return new Refusal("The file cannot be read: permission is denied.");
  return new Refusal(`The file cannot be read: ${code ?? messageOf(error)}.`);
}

/** Refuses anything but a regular file: reading a pipe or a device might never end. */
export async function fileSize(absolute: string): Promise<number> {
  const stats = await stat(absolute).catch((error) => Promise.reject(refusalFor(error)));
  if (stats.isDirectory()) throw new Refusal("This is a folder, not a file.");
  if (!stats.isFile()) throw new Refusal("This is a pipe, socket or device, not a file.");
  return stats.size;
}

/** {@link readRange}, with a `Refusal` for a file that cannot be opened. */
export function readBytes(absolute: string, start: number, length: number): Promise<Buffer> {
  return readRange(absolute, start, length).catch((error) => {
    throw error.syscall === "open" ? refusalFor(error) : error;
  });
}
