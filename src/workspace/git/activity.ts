/** What git has done to a repository's HEAD and stash, as its logs tell. */
import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { entryAt } from "../../system/files.ts";
import { repositoryAt } from "./repository.ts";

const TAIL_BYTES = 32_768;

function lastLines(path: string): string[] {
  const entry = entryAt(path);
  if (!entry?.isFile()) return [];
  const [bytes, start] = [Buffer.alloc(TAIL_BYTES), Math.max(0, entry.size - TAIL_BYTES)];
  try {
    const fd = openSync(path, "r");
    const length = readSync(fd, bytes, 0, TAIL_BYTES, start);
    closeSync(fd);
    return bytes
      .toString("utf8", 0, length)
      .split("\n")
      .slice(start > 0 ? 1 : 0, -1);
  } catch {
    return [];
  }
}

function logsOf(root: string): { head: string[]; stash: string[] } {
  const repository = repositoryAt(root);
  if (!repository) return { head: [], stash: [] };
  const { gitDir, commonDir } = repository;
  return { head: lastLines(join(gitDir, "logs/HEAD")), stash: lastLines(join(commonDir, "logs/refs/stash")) };
}

/** A line has the ids before and after, who did it and when, a tab, and git's own words. */
function parsed(line: string): { id: string; words: string } {
  return { id: line.split(" ")[1]?.slice(0, 7) ?? "", words: line.slice(line.indexOf("\t") + 1) };
}

/** Each call gives what has happened since the one before, in git's words. */
export function followGit(root: string): () => string[] {
  let seen = logsOf(root);
  return () => {
    const [before, now] = [seen, logsOf(root)];
    seen = now;
    const moves = now.head.filter((line) => !before.head.includes(line)).map(parsed);
    // Dropping a stash rewrites its neighbour's line, so stashes are told apart by their ids.
    const onlyIn = (lines: string[], other: string[]) =>
      lines.map(parsed).filter(({ id }) => !other.some((line) => parsed(line).id === id));
    return [
      ...moves.map(({ id, words }) => `${words} (${id})`),
      ...onlyIn(now.stash, before.stash).map(({ id, words }) => `stash: ${words} (${id})`),
      ...onlyIn(before.stash, now.stash).map(({ id, words }) => `stash popped or dropped: ${words} (${id})`),
    ];
  };
}
