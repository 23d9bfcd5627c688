import type { Finding } from "../../journal/events.ts";
import { isTestFile } from "../../text/test-files.ts";
import type { Submission } from "../../verify/submission.ts";
import { isTable, isText, type Source } from "../files.ts";
import { methodFor } from "../plan/kind.ts";
import { GiveUp, LARGER_MODEL, type Session } from "../procedure.ts";
import type { Situation } from "../situation.ts";
import { wantsText } from "../work/calculate.ts";
import { unfounded } from "../work/figures.ts";
import { type Claim, claimsOf } from "./claims.ts";
import { lostLines, missingFiles, testResults } from "./damage.ts";
import { findingOnFigures } from "./figures.ts";
import { knownTo, type Scene, sceneOf } from "./scene.ts";
import { findingOn, inventions } from "./weighing.ts";

/** The digits of a name, such as base64 or mp3, are no figure. */
const FIGURE = /(?<![a-z\p{N}])\p{N}/iu;

interface Derivation {
  findings: Finding[];
  /** What is left to ask: nothing, what the sources say, what the request says, or only its figures. */
  left: "nothing" | "sources" | "request" | "figures";
}

/** Findings on a file that is worked out or drawn from others. */
async function derivation(scene: Scene, file: Source): Promise<Derivation> {
  const { session, request, form, work, earlier } = scene;
  const sources = scene.sources.map(({ path }) => path);
  const wasThere = earlier.some(({ path }) => path === file.path);
  const isNew = (isText(file.path) || isTable(file.path)) && !wasThere;
  const hasSources = sources.length > 0 || unfounded(file.text, request).length > 0;
  const isUntouched = scene.untouched.includes(file.path);
  const isForReport = form.lines.some(({ subject }) => subject);
  if (!isUntouched && !scene.hasRemoved && (isForReport || !isNew || !hasSources))
    return { findings: [], left: "request" };
  const titles = form.lines.filter(({ to }) => to && file.path.endsWith(to)).map(({ title }) => title);
  const title = titles.join("; ") || undefined;
  // A moved file's path says nothing of the work that moved it.
  const part = scene.hasRemoved ? title : work.length > 1 ? (title ?? file.path) : undefined;
  const method = await methodFor(session, {
    words: request.replace("Request:\n", ""),
    part,
    files: isUntouched ? [file.path] : sources,
    barred: isUntouched || wasThere ? [] : ["edit", "fix"],
  });
  if (isUntouched) {
    const unchanged = {
      requirement: part ?? "It is changed",
      met: false,
      note: "It is as it was before.",
      path: file.path,
    };
    return { findings: method === "edit" || method === "fix" ? [unchanged] : [], left: "nothing" };
  }
  // A small model cannot tell whether what a command gave is sorted, complete or well-formed.
  if (method === "run") return { findings: [], left: "figures" };
  if (method === "calculate" || ((method === "read" || method === "write") && sources.some(isTable))) {
    const finding = await findingOnFigures(scene, file, part);
    if (finding)
      return { findings: [finding], left: (await wantsText(session, part ?? request)) ? "request" : "nothing" };
  }
  if ((method !== "read" && method !== "calculate") || sources.length === 0) return { findings: [], left: "request" };
  return { findings: await inventions(scene, file), left: "sources" };
}

async function findingsOnContent(scene: Scene): Promise<Finding[]> {
  const findings: Finding[] = [];
  const left = new Map<Source, Derivation["left"]>();
  for (const file of scene.work) {
    // Tests have been run, and a small model misreads them.
    const derived = scene.work.length > 1 && isTestFile(file.path) ? undefined : await derivation(scene, file);
    findings.push(...(derived?.findings ?? []));
    left.set(file, derived?.left ?? "nothing");
  }
  const readsSources = [...left.values()].includes("sources");
  const isOpen = (file: Source) => left.get(file) !== "nothing";
  // Tests are listed too, so that what is said of them is not held against another file.
  const work = scene.work.filter((file) => isOpen(file) || isTestFile(file.path));
  const claims = work.some(isOpen) ? await claimsOf({ ...scene, work }, readsSources) : [];
  // A figure that the model has worked out in its head, or made up, is no yardstick.
  const counts = ({ file, text }: Claim) =>
    isOpen(file) && unfounded(text, knownTo(scene)).length === 0 && (left.get(file) !== "figures" || FIGURE.test(text));
  for (const claim of claims.filter(counts)) {
    // That a text keeps to a file shows only beside that file.
    const namesSource = !readsSources && scene.sources.some(({ path }) => isText(path) && claim.text.includes(path));
    const [invention] = namesSource ? await inventions(scene, claim.file) : [];
    findings.push(invention ?? (await findingOn(scene, claim)));
  }
  return findings;
}

/** A small model is never asked for a verdict: it follows from the findings. What code can find comes first. */
export async function audit(session: Session, situation: Situation, submission: Submission): Promise<never> {
  const scene = await sceneOf(session, situation, submission);
  const mayTest = situation.canRunCommands && submission.commands.length === 0;
  const findings = [
    ...(await missingFiles(scene, situation)),
    ...(mayTest ? testResults(scene) : []),
    ...(await lostLines(scene)),
  ];
  const holds = () => findings.every(({ met }) => met);
  if (holds() && submission.doubts.length > 0) throw new GiveUp(`A small model cannot weigh a doubt. ${LARGER_MODEL}`);
  if (holds()) findings.push(...(await findingsOnContent(scene)));
  if (findings.length === 0)
    throw new GiveUp(`There is nothing in the work that a small model can judge. ${LARGER_MODEL}`);
  throw new GiveUp(session.call("audit", { findings }).output);
}
