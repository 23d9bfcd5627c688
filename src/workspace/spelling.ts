/** Two names that look the same can differ in their bytes: a model types one, and the disk holds the other. */
import { readdirSync } from "node:fs";
import { sep } from "node:path";
import { entryAt } from "../system/files.ts";

const isAscii = (name: string) => /^[ -~]*$/.test(name);

/** The same for every way to write an accent, an apostrophe, a quotation mark, a dash or a space. Case is kept. */
export function spellingKey(name: string): string {
  if (isAscii(name)) return name;
  return name
    .normalize("NFC")
    .replace(/[‘’‚ʼ´′]/g, "'")
    .replace(/[“”„″]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/\p{Zs}/gu, " ")
    .replace(/[\u200b\u200e\u200f\u00ad\ufeff]|\ufe0f/g, "");
}

function twinIn(folder: string, name: string): string | undefined {
  try {
    const key = spellingKey(name);
    const twins = readdirSync(folder)
      .filter((entry) => spellingKey(entry) === key)
      .sort();
    return twins.find((entry) => entry.normalize() === name.normalize()) ?? twins[0];
  } catch {
    return undefined;
  }
}

/** An absolute path with each part that does not exist as written replaced by one that looks the same and does. */
export function asOnDisk(path: string): string {
  if (entryAt(path)) return path;
  const [root = "", ...parts] = path.split(sep);
  return parts.reduce((folder, name) => {
    const asIs = /^[\w.]*$/.test(name) || entryAt(folder + sep + name);
    return folder + sep + (asIs ? name : (twinIn(folder + sep, name) ?? name));
  }, root);
}
