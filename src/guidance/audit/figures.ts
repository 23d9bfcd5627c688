/** Figures are worked out again by a program that has not seen the work, and code compares the two. */
import type { Finding } from "../../journal/events.ts";
import { brief } from "../../text/clip.ts";
import { folded } from "../../text/plain.ts";
import { isTable, type Source } from "../files.ts";
import { GiveUp } from "../procedure.ts";
import { compute } from "../work/calculate.ts";
import { unfounded, unstated } from "../work/figures.ts";
import { tablesIn } from "../work/tables.ts";
import { nearestPassage } from "./claims.ts";
import { knownTo, type Scene, textOf } from "./scene.ts";

/** The names that a program picked from a table and the work lacks, and those that the work has besides. */
async function otherEntries({ sources, request }: Scene, text: string, printed: string): Promise<string[]> {
  const tables = (await Promise.all(sources.filter(({ path }) => isTable(path)).map(tablesIn))).flat();
  const has = (text: string) => (name: string) => folded(text).includes(folded(name));
  return tables.flatMap(({ header, rows }) =>
    header.flatMap((_, at) => {
      const names = [...new Set(rows.map((row) => String(row[at])))].filter(
        (name) => /\p{L}{2}/u.test(name) && !has(request)(name),
      );
      const [picked, stated] = [names.filter(has(printed)), names.filter(has(text))];
      // A total may stand without the entries behind it.
      if (stated.length === 0 && unfounded(printed, textOf(sources)).length > 0) return [];
      const surplus = picked.length > 1 ? stated.filter((name) => !picked.includes(name)) : [];
      return [...picked.filter((name) => !stated.includes(name)), ...surplus];
    }),
  );
}

async function agrees(scene: Scene, { text }: Source, printed: string): Promise<boolean> {
  const known = knownTo(scene);
  const own = unfounded(text, known);
  const results = own.length > 0 ? unfounded(printed, known) : [];
  const isStated = (figures: string[]) => unstated(text, figures.join(" ")).length === 0;
  // Either side may show steps on the way that the other does not. A list may name its entries without their figures.
  const isSame =
    own.length > 0
      ? unfounded(text, `${known}\n${printed}`).length === 0 || (results.length > 0 && isStated(results))
      : !/\d/.test(text) ||
        isStated(unstated(scene.request, printed)) ||
        unfounded(printed, known).length + unfounded(text, `${scene.request}\n${printed}`).length === 0;
  return isSame && (await otherEntries(scene, text, printed)).length === 0;
}

/** The user's request names a file to write, and a model's program obeys. Here all that it writes is printed. */
const WRITING_PRINTS = `import builtins, os, sys
def open(path, mode="r", *more, **named):
    sys.stdout.flush()
    return builtins.open(os.dup(1), "w") if set(mode) & set("wax") else builtins.open(path, mode, *more, **named)
`;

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
  let unmet: Finding | undefined;
  for (const fault of [undefined, "Read the request again, and work it out with care."]) {
    const printed = await compute({ ...task, fault }, WRITING_PRINTS).catch((error) =>
      error instanceof GiveUp ? undefined : Promise.reject(error),
    );
    if (printed === undefined) break;
    const note = `A separate program gives: ${brief(printed, 300)}`;
    if (await agrees(scene, file, printed)) return { ...about, met: true, note, quote: nearestPassage(file, printed) };
    unmet ??= { ...about, met: false, note };
  }
  return unmet;
}
