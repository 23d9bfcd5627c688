/** What an audit is about: which files are the work, and what its author had to go on. */
import { decodeLines } from "../../text/encoding.ts";
import { fileNamesIn } from "../../text/file-names.ts";
import type { Submission } from "../../verify/submission.ts";
import { isText, type Source, tryRead } from "../files.ts";
import { type Form, formFor, REPORT } from "../plan/form.ts";
import { Paths } from "../plan/paths.ts";
import type { Session } from "../procedure.ts";
import { requestOf, type Situation, wordsOf } from "../situation.ts";

const MAX_FILES = 12;

export interface Scene {
  session: Session;
  request: string;
  form: Form;
  /** The files that the work made or had to change, as they are now. */
  work: Source[];
  /** Those of them that were there before, as they were then. */
  earlier: Source[];
  /** Those of them that the work has not touched, where that is known. */
  untouched: string[];
  /** Whether the work has removed a file, as a command that moves one does. */
  hasRemoved: boolean;
  /** Other files that the request draws on. */
  sources: Source[];
  /** All of the workspace's. */
  files: string[];
  /** How many characters of files one question may show. */
  room: number;
}

export async function sceneOf(session: Session, situation: Situation, submission: Submission): Promise<Scene> {
  const { state } = situation;
  const { changes, deliverables } = submission;
  const request = requestOf(situation);
  const files = await situation.listFiles();
  const paths = new Paths(situation, request, files);
  const atStart = new Paths(situation, request, state.inputs);
  const form = await formFor(session, { request, words: wordsOf(situation) }, atStart.shown(), []);
  const found = (names: string[]) => names.flatMap((name) => paths.find(name));
  const named = found(fileNamesIn(request).filter((name) => name !== REPORT));
  const targets = found(form.lines.flatMap(({ to }) => to ?? []));
  const made = changes?.filter(({ how }) => how !== "removed").map(({ path }) => path);
  const drawnOn = [...found(form.lines.flatMap(({ from }) => from)), ...named];
  const guessed = targets.length > 0 ? targets : files.filter((path) => !drawnOn.includes(path));
  const work = [
    ...new Set([...found(deliverables), ...(made ?? guessed), ...targets.filter((path) => paths.isNamed(path))]),
  ];
  const read = (list: string[]) =>
    [...new Set(list)]
      .slice(0, MAX_FILES)
      .map((path) => tryRead(session, path))
      .filter((each) => "text" in each);
  const earlier: Source[] = [];
  for (const { path, before } of changes?.filter(({ how }) => how === "changed").slice(0, MAX_FILES) ?? []) {
    const bytes = await before();
    const text = bytes ? await decodeLines(bytes).catch(() => undefined) : undefined;
    if (text !== undefined) earlier.push({ path, text });
  }
  const besides = named.some((path) => !work.includes(path)) ? [] : atStart.besides(drawnOn.filter(isText));
  const sources = read([...drawnOn, ...(earlier.length > 0 ? [] : besides)].filter((path) => !work.includes(path)));
  return {
    session,
    request,
    form,
    work: read(work.length > 0 ? work : files),
    earlier,
    untouched: made ? targets.filter((path) => !made.includes(path)) : [],
    hasRemoved: changes?.some(({ how }) => how === "removed") ?? false,
    sources,
    files,
    room: Math.min(9000, situation.contextTokens),
  };
}

export const textOf = (files: Source[]) => files.map(({ text }) => text).join("\n");

/** All that the work's author had to go on. */
export const knownTo = ({ request, sources, earlier }: Scene) => `${request}\n${textOf([...sources, ...earlier])}`;
