/** Divides a text into slides. */
import { type Block, type Content, plainText, type Run } from "../content.ts";

export interface SlidePlan {
  kind: "title" | "section" | "content";
  title: Run[];
  blocks: Block[];
  /** For the speaker. */
  notes: string[];
}

const NOTES = /^\s*(speaker'?s? notes?|notes)\s*[:：]\s*/i;

function textOf(block: Block): string {
  if ("runs" in block) return plainText(block.runs);
  if (block.kind === "list") return block.items.map((item) => `- ${item.map(textOf).join("\n")}`).join("\n");
  return block.kind === "quote" ? block.blocks.map(textOf).join("\n") : "text" in block ? block.text : "";
}

/** Text that can stand below a title as its subtitle. */
const isByline = (blocks: Block[]) =>
  blocks.length <= 3 && blocks.every((block) => "runs" in block && textOf(block).length < 160);

/** The highest level of heading that has content of its own, leaving aside a title and its byline. */
function slideLevel(blocks: Block[]): number {
  const levels = blocks.flatMap((block, at) => {
    const end = blocks.findIndex((other, index) => index > at && ["heading", "rule"].includes(other.kind));
    const own = blocks.slice(at + 1, end < 0 ? undefined : end).filter(({ kind }) => kind !== "comment");
    return block.kind === "heading" && own.length > 0 && !(block.level === 1 && isByline(own)) ? block.level : [];
  });
  return Math.min(3, ...levels);
}

function withNotesApart(slide: SlidePlan): SlidePlan {
  const from = slide.blocks.findIndex(
    (block) => ["paragraph", "quote"].includes(block.kind) && NOTES.test(textOf(block)),
  );
  const isSpoken = (block: Block, at: number) =>
    block.kind === "comment" || (from >= 0 && at >= from && textOf(block) !== "");
  const notes = slide.blocks.filter(isSpoken).map((block) => textOf(block).replace(NOTES, ""));
  return { ...slide, blocks: slide.blocks.filter((block, at) => !isSpoken(block, at)), notes: notes.filter(Boolean) };
}

export function slidesOf({ blocks, title, byline }: Content): SlidePlan[] {
  const level = Math.max(2, slideLevel(blocks));
  const hasSections = blocks.some(
    (block, at) => at > 0 && block.kind === "heading" && block.level > 1 && block.level <= level,
  );
  const found: (SlidePlan & { level: number })[] = [];
  let open = false;
  for (const [at, block] of blocks.entries()) {
    // Between the title and a rule, a heading is a subtitle.
    const isSubtitle =
      at === 1 && found[0]?.level === 1 && blocks.slice(2).find(({ kind }) => kind !== "paragraph")?.kind === "rule";
    const starts = block.kind === "heading" && !isSubtitle && (block.level <= level || !open);
    if (block.kind === "rule" || block.kind === "break") open = false;
    else {
      if (starts || !open)
        found.push({
          kind: "content",
          title: starts ? block.runs : [],
          blocks: [],
          notes: [],
          level: starts ? block.level : 9,
        });
      if (!starts) found.at(-1)?.blocks.push(block);
      open = true;
    }
  }
  const slides = found.map((each, at): SlidePlan => {
    const slide = withNotesApart(each);
    const isBare = each.level < level && isByline(slide.blocks);
    if (isBare && at === 0 && (!title || title === plainText(each.title))) return { ...slide, kind: "title" };
    return isBare && (hasSections || slide.blocks.length === 0) ? { ...slide, kind: "section" } : slide;
  });
  const lines = byline.map((text): Block => ({ kind: "paragraph", runs: [{ text }] }));
  if (slides[0]?.kind === "title") slides[0].blocks.push(...lines);
  else if (title) slides.unshift({ kind: "title", title: [{ text: title }], blocks: lines, notes: [] });
  return slides.filter((slide) => slide.title.length + slide.blocks.length > 0);
}
