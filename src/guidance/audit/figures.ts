/** Figures are worked out again by a program that has not seen the work, and code compares the two. */
import type { Finding } from "../../journal/events.ts";
import { brief } from "../../text/clip.ts";
import { folded } from "../../text/plain.ts";
import { isTable, type Source } from "../files.ts";
import { GiveUp, type Session } from "../procedure.ts";
import { unfounded, unstated } from "../work/figures.ts";
import { notesOn } from "../work/notes.ts";
import { compute } from "../work/program.ts";
import { areJottings, provenSums } from "../work/sums.ts";
import { tablesIn } from "../work/tables.ts";
import { type Asked, shown } from "../work/task.ts";
import { knownTo, type Scene } from "./scene.ts";
import { nearestPassage } from "./weighing.ts";

/** For each column of names in the sources' tables, those that a program printed and those that the work has. */
async function entriesIn({ sources, request }: Scene, text: string, printed: string) {
  const tables = (await Promise.all(sources.filter(({ path }) => isTable(path)).map(tablesIn))).flat();
  const isIn = (whole: string) => (name: string) => folded(whole).includes(folded(name));
  return tables.flatMap(({ header, rows }) =>
    header.map((_, at) => {
      const names = [...new Set(rows.map((row) => String(row[at])))].filter(
        (name) => /\p{L}{2}/u.test(name) && !isIn(request)(name),
      );
      return { picked: names.filter(isIn(printed)), stated: names.filter(isIn(text)) };
    }),
  );
}

/** Either side may show steps on the way that the other does not. */
function figuresAgree(scene: Scene, text: string, printed: string): boolean {
  const known = knownTo(scene);
  const [own, results] = [unfounded(text, known), unfounded(printed, known)];
  const isStated = (figures: string[]) => unstated(text, figures.join(" ")).length === 0;
  if (own.length > 0)
    return unfounded(text, `${known}\n${printed}`).length === 0 || (results.length > 0 && isStated(results));
  return (
    isStated(unstated(scene.request, printed)) ||
    (results.length === 0 && unfounded(text, `${scene.request}\n${printed}`).length === 0)
  );
}

async function agrees(scene: Scene, { text }: Source, printed: string): Promise<boolean> {
  const columns = await entriesIn(scene, text, printed);
  const listed = columns.filter(({ picked, stated }) => picked.length > 0 && stated.length > 0);
  const isSameList = listed.every(
    ({ picked, stated }) =>
      picked.every((name) => stated.includes(name)) && (picked.length === 1 || picked.length === stated.length),
  );
  // A total may stand without the entries behind it, and a list without their figures.
  if (unfounded(text, scene.request).length > 0) return isSameList && figuresAgree(scene, text, printed);
  return listed.length > 0
    ? isSameList
    : columns.every(({ picked, stated }) => picked.length + stated.length === 0) &&
        unfounded(printed, scene.request).length === 0;
}

/** Asked as the worker was, the model would write the worker's program again. */
const IN_STEPS = "Take one plain step at a time, with no comments.";

async function sumsOf(scene: Scene, task: Asked & { session: Session }): Promise<string> {
  const notes = await notesOn(task, scene.sources.map(shown), "auditor");
  return (await provenSums(notes, knownTo(scene))).join("; ");
}

/** Undefined if the model's programs do not run. A second one gets a say before a no. */
export async function findingOnFigures(
  scene: Scene,
  file: Source,
  part: string | undefined,
): Promise<Finding | undefined> {
  const { session, request, sources, room } = scene;
  const task = {
    session,
    request,
    sources: sources.map(({ path }) => path),
    room,
    output: "results.txt",
    part,
    points: [],
    earlier: "",
  };
  const about = { requirement: "What is worked out is right", path: file.path };
  const isJotted = areJottings(sources);
  const jottedSums = isJotted ? await sumsOf(scene, task) : "";
  // If neither side has worked a figure out, the answer was only looked up.
  if (isJotted && !jottedSums && unfounded(file.text, knownTo(scene)).length === 0) return undefined;
  let unmet: Finding | undefined;
  for (const fault of [undefined, "Read the request again, and work it out with care."]) {
    const sums = fault === undefined ? jottedSums : "";
    const printed =
      sums ||
      (await compute({ ...task, fault }, IN_STEPS).catch((error) =>
        error instanceof GiveUp ? undefined : Promise.reject(error),
      ));
    if (printed === undefined) break;
    const note = `${sums ? "Separate sums give" : "A separate program gives"}: ${brief(printed, 300)}`;
    if (await agrees(scene, file, printed)) return { ...about, met: true, note, quote: nearestPassage(file, printed) };
    unmet ??= { ...about, met: false, note };
  }
  return unmet;
}
