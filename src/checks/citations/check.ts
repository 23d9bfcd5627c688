import { posix } from "node:path";
import { documentText } from "../../documents/read.ts";
import { Refusal } from "../../errors.ts";
import { counted } from "../../text/amounts.ts";
import type { CheckContext, CheckResult } from "../check.ts";
import { readIn } from "../files.ts";
import { fail, listed, pass, quoted } from "../result.ts";
import { OWN_FIGURES, SYNTAX } from "./advice.ts";
import { type Citation, CitationMarks } from "./marks.ts";
import { type Place, placeIn } from "./places.ts";
import { openSource, type Source } from "./sources.ts";
import { readStatements, type Statement } from "./statements.ts";
import type { Placed } from "./verdicts.ts";
import { verify } from "./verify.ts";
import { evaluateWorking } from "./working.ts";

/** Enough for a long table to be mended in one attempt. */
const PROBLEMS_SHOWN = 40;
const FILES_SEARCHED = 20_000;

const notASource = (path: string) =>
  `${path} was written by this run, so it proves nothing. Cite the original. ` +
  `If it holds computed or converted results, cite them as [derived from ${path}].`;

/** The place of each citation, and what is wrong with those that have none. */
async function locate(citations: Citation[], citing: string, files: string[], context: CheckContext) {
  const sources = new Map<string, Promise<Source>>();
  const places = new Map<Citation, Place>();
  const problems = new Set<string>();
  for (const citation of citations) {
    context.signal.throwIfAborted();
    if (citation.working) continue;
    if (citation.source === "") {
      problems.add(`${quoted(citation.place)} names no file or URL.`);
      continue;
    }
    const source = sources.get(citation.source) ?? openSource(citation.source, citing, files, context);
    sources.set(citation.source, source);
    try {
      places.set(citation, placeIn(await source, citation.place));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.add(error.message);
    }
  }
  return { places, problems: [...problems] };
}

/** A bare pointer to another of the run's files vouches for nothing, so beside real citations it is no fault. */
function ownFilesCited(statements: Statement[], places: Map<Citation, Place>): string[] {
  const isOwn = (citation: Citation) => !citation.calculated && places.get(citation)?.source.madeByThisRun;
  const nothingElse = statements.every(({ citations }) => citations.every(isOwn));
  const names = statements
    .filter(({ claims }) => nothingElse || claims.length > 0)
    .flatMap(({ citations }) => citations.filter(isOwn))
    .flatMap((citation) => places.get(citation)?.source.name ?? []);
  return [...new Set(names)].map(notASource);
}

/** The statements whose sources could all be opened, with their places and their arithmetic. */
function placed(statements: Statement[], all: Map<Citation, Place>): Promise<Placed[]> {
  const open = statements.filter(({ citations }) => citations.every((each) => each.working || all.has(each)));
  return Promise.all(
    open.map(async (statement) => {
      const places = statement.citations.flatMap((citation) => all.get(citation) ?? []);
      const written = statement.citations.find(({ working }) => working)?.working;
      const working = written ? { written, ...(await evaluateWorking(written, places)) } : undefined;
      return { ...statement, places, working };
    }),
  );
}

export async function checkCitations(path: string, context: CheckContext): Promise<CheckResult> {
  const text = await readIn(context, path, documentText);
  const { paths: files } = await context.workspace.list(".", FILES_SEARCHED);
  const names = new Set([...files, ...files.map((file) => posix.basename(file))]);
  const marks = new CitationMarks([...names].filter((name) => /.\.\w+$/.test(name) && text.includes(name)));
  const statements = readStatements(text, marks);
  if (statements.length === 0)
    return fail(`${path} has no citation. After each quotation or figure, cite it as ${SYNTAX}.`);

  const { places, problems: unplaced } = await locate(marks.all, path, files, context);
  const badSources = [...unplaced, ...ownFilesCited(statements, places)];
  const { found, derived, unchecked, problems } = verify(await placed(statements, places));
  if (badSources.length + problems.length > 0) {
    const cure = problems.length > 0 ? `\nCorrect each, or its citation. ${OWN_FIGURES}` : "";
    return fail(`In ${path}:\n${listed([...badSources, ...problems], PROBLEMS_SHOWN, "\n")}${cure}`);
  }
  const notes = [
    `${counted(found, "cited item")} found in the sources`,
    derived > 0 && `${derived} worked out from them`,
    unchecked > 0 && `${unchecked} calculated, transcribed or the writer's own, and not checked`,
  ];
  return pass(notes.filter(Boolean).join(", "));
}
