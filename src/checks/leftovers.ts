import { folded } from "../text/plain.ts";
import { proseLines } from "./markdown.ts";
import { bodyOf, isStub, outline } from "./outline.ts";
import { quoted } from "./result.ts";

const FIELD = "name|date|title|address|email|number|link|url|logo|details";
const OWNER =
  "company|product|client|customer|recipient|sender|contact|project|brand|event|launch|full|first|last|phone|job";

const IN_BRACKETS = [
  "insert [^\\]]{1,100}",
  `your (?:\\w+ )?(?:${FIELD}|company|organi[sz]ation|position|signature|phone|website|information)`,
  `(?:add|enter|put|describe|your) [^\\]]{1,100} here`,
  `(?:${OWNER})(?:['’]s)?[ _](?:${FIELD})`,
  "name|date|placeholder[^\\]]{0,100}|todo|tbd|x{2,}",
];

const LEFTOVERS = [
  // Not the text of a link or an image, and not an index as in `row[name]`.
  new RegExp(`(?<![\\w\\]![])\\[(?:${IN_BRACKETS.join("|")})\\](?![(\\[\\]])`, "i"),
  /<(?:insert|your) [\w ]+>/i,
  /(?<!\$)\{\{ ?[\p{L}_][\p{L}\d_. -]* ?\}\}/u,
  /lorem ipsum dolor|^\W*lorem ipsum\W*$/i,
];

const wordsIn = (text: string) => ` ${(folded(text).match(/[\p{L}\p{N}]+/gu) ?? []).join(" ")} `;

/** The user wrote this placeholder, or another of its form and this one's name. */
function isAskedFor(placeholder: string, pattern: RegExp, asked: string): boolean {
  return pattern.test(asked) && wordsIn(asked).includes(wordsIn(placeholder));
}

/**
 * The first unfilled piece of a template, in words for the writer. Code and formulas are not looked at, nor what the
 * user has `asked` for.
 */
export function findLeftover(markdown: string, asked = ""): string | undefined {
  const lines = proseLines(markdown);
  const linkNames = new Set(lines.flatMap((line) => /^(\[[^\]]+\]): \S+$/.exec(line)?.[1]?.toLowerCase() ?? []));
  for (const [at, line] of lines.entries()) {
    const prose = line.replace(/(`+)[^`]+\1|\$[^$\s\d][^$]*\$/g, " ");
    const [found] = LEFTOVERS.flatMap((pattern) =>
      (prose.match(new RegExp(pattern, `${pattern.flags}g`)) ?? []).filter(
        (each) => !linkNames.has(each.toLowerCase()) && !isAskedFor(each, pattern, asked),
      ),
    );
    if (found) return `the placeholder ${quoted(found)} on line ${at + 1}`;
  }
  const body = bodyOf(markdown);
  if (isStub(body)) return `only ${quoted(body)}`;
  const stub = outline(markdown).findLast((section) => isStub(section.body));
  return stub && `only ${quoted(stub.body)} under ${quoted(stub.heading)}`;
}
