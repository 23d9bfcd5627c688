/** Comparing two long texts that have little in common takes minutes. */
const MAX_EDITED_LINES = 5000;

/** A unified diff of one file, or nothing if its lines are the same. `undefined` stands for no file. */
export async function unifiedDiff(path: string, before: string | undefined, after: string | undefined) {
  const { formatPatch, structuredPatch, FILE_HEADERS_ONLY } = await import("diff");
  const [from, to] = [
    before === undefined ? "/dev/null" : `a/${path}`,
    after === undefined ? "/dev/null" : `b/${path}`,
  ];
  const options = { context: 3, maxEditLength: before && after ? MAX_EDITED_LINES : Infinity };
  const patch = structuredPatch(from, to, before ?? "", after ?? "", undefined, undefined, options);
  if (!patch) return `--- ${from}\n+++ ${to}\n(More than ${MAX_EDITED_LINES} lines differ.)\n`;
  return patch.hunks.length > 0 ? formatPatch(patch, FILE_HEADERS_ONLY) : "";
}
