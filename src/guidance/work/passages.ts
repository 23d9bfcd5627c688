import type { Source } from "../files.ts";

const PASSAGE_CHARS = 500;

/** Pieces of at most about `size` characters, cut at line ends where there are any. Together they are the text. */
export function passagesOf(text: string, size: number): string[] {
  return text.match(new RegExp(`[\\s\\S]{1,${size}}(?:\\n|$)|[\\s\\S]{1,${size}}\\s|[\\s\\S]{1,${size}}`, "gu")) ?? [];
}

/** Overlapping runs of four letters or digits, which match across word forms and in scripts without spaces. */
function shingles(text: string): Set<string> {
  return new Set(Array.from(text.toLowerCase().matchAll(/(?=([\p{L}\p{N}]{4}))/gu), ([, run = ""]) => run));
}

/** The passages' places, those first that share most with the request. What few passages have counts for more. */
export function ranked(passages: string[], request: string): number[] {
  const wanted = [...shingles(request)];
  const shared = passages.map(shingles).map((has) => wanted.filter((run) => has.has(run)));
  const counts = new Map<string, number>();
  for (const run of shared.flat()) counts.set(run, (counts.get(run) ?? 0) + 1);
  const scores = shared.map((runs) => runs.reduce((sum, run) => sum + 1 / (counts.get(run) ?? 1), 0));
  return [...scores.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
}

/** As much of the sources as fits in `room` characters: the passages nearest to the request, in their order. */
export function excerpts(sources: Source[], request: string, room: number): Source[] {
  if (sources.reduce((sum, { text }) => sum + text.length, 0) <= room) return sources;
  const passages = sources.flatMap(({ path, text }) =>
    passagesOf(text, PASSAGE_CHARS).map((each) => ({ path, text: each })),
  );
  const best = new Set(
    ranked(
      passages.map(({ text }) => text),
      request,
    ).slice(0, Math.ceil(room / PASSAGE_CHARS)),
  );
  return sources.flatMap(({ path }) => {
    const own = passages.filter((passage, at) => passage.path === path && best.has(at));
    return own.length > 0 ? [{ path, text: own.map(({ text }) => text.trim()).join("\n…\n") }] : [];
  });
}

/** The first lines of a file, enough to show its layout. */
export function opening({ path, text }: Source, chars: number): Source {
  return {
    path,
    text: text.length <= chars ? text : `${passagesOf(text.slice(0, chars + 1), chars)[0]?.trimEnd()}\n…`,
  };
}
