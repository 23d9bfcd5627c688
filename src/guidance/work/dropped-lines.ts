import { diffArrays } from "diff";

const wordsOf = (line: string) => new Set(line.toLowerCase().match(/[\p{L}\p{N}]+/gu));

const times = (lines: string[], line: string) => lines.filter((each) => each === line).length;

/** From 0 to 1: the share of their words that two lines have in common. */
function likeness(a: string, b: string): number {
  const [x, y] = [wordsOf(a), wordsOf(b)];
  const shared = [...x].filter((word) => y.has(word)).length;
  return shared / Math.max(1, x.size + y.size - shared);
}

/** `added` with each of the `removed` lines put back that has no successor there, unless it `mayGo`. */
async function mended(removed: string[], added: string[], mayGo: (line: string) => Promise<boolean>) {
  if (removed.length <= added.length) return added;
  const best = (line: string) => Math.max(0, ...added.map((each) => likeness(line, each)));
  const succeeded = [...removed.keys()]
    .sort((a, b) => best(removed[b] ?? "") - best(removed[a] ?? ""))
    .slice(0, added.length);
  const successors = [...added];
  const lines: string[] = [];
  let blanksGo = false;
  for (const [at, line] of removed.entries()) {
    if (succeeded.includes(at)) lines.push(successors.shift() ?? "");
    else {
      if (line.trim() !== "") blanksGo = await mayGo(line);
      if (!blanksGo) lines.push(line);
    }
  }
  return lines;
}

/** As it copies a file, a small model drops lines that should stay, and moves some that should go. It is asked about each. */
export async function withDroppedLines(before: string, after: string, mayGo: (line: string) => Promise<boolean>) {
  const [old, rewritten] = [before.split("\n"), after.split("\n")];
  const lines: string[] = [];
  const gone: string[] = [];
  let [removed, added]: [string[], string[]] = [[], []];
  for (const { value, ...how } of [...diffArrays(old, rewritten), { value: [], removed: false, added: false }]) {
    if (how.removed) removed = value;
    else if (how.added) added = value;
    else {
      const moved = removed.filter((line) => line.trim() !== "" && times(rewritten, line) >= times(old, line));
      for (const line of moved) if (times(old, line) === 1 && (await mayGo(line))) gone.push(line);
      lines.push(
        ...(await mended(
          removed.filter((line) => !moved.includes(line)),
          added,
          mayGo,
        )),
        ...value,
      );
      [removed, added] = [[], []];
    }
  }
  return lines.filter((line) => !gone.includes(line)).join("\n");
}

/** Whether the lines that both texts have are in the same order, and none of them more often than before. */
export function keepsOrder(before: string, after: string): boolean {
  const old = before.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line));
  let from = 0;
  return after
    .split("\n")
    .filter((line) => old.includes(line))
    .every((line) => {
      from = old.indexOf(line, from) + 1;
      return from > 0;
    });
}
