import { posix } from "node:path";
import { paragraphs } from "../../text/markdown.ts";
import { startsOf } from "../files.ts";
import { GiveUp } from "../procedure.ts";
import { choose } from "../questions.ts";
import { opening } from "./passages.ts";
import { shown, type Task } from "./task.ts";

const SYSTEM = "You say whether some files are the ones that a request is about.";
const MAX_FILES = 3;
const SAMPLE_CHARS = 300;

/** The planner picks files by their names alone, and picks one even when the file that the user means is not there. */
export async function confirmSources({ session, sources, request }: Pick<Task, "session" | "sources" | "request">) {
  const said = request.toLowerCase();
  const names = (path: string) =>
    [posix.parse(path).name, ...posix.dirname(path).split("/")].filter((name) => name !== ".");
  if (sources.length === 0 || sources.flatMap(names).some((name) => said.includes(name.toLowerCase()))) return;
  const samples = startsOf(session, sources.slice(0, MAX_FILES)).map((source) => shown(opening(source, SAMPLE_CHARS)));
  const text = paragraphs(...samples, request, "Is the request about what these files hold? Answer yes or no.");
  if ((await choose(session, { system: SYSTEM, text }, ["yes", "no"])) === "yes") return;
  throw new GiveUp(`${sources.join(", ")} is about something else. Name the file to work from.`);
}
