import type { Finding } from "../../journal/events.ts";
import { isTestFile } from "../../text/test-files.ts";
import type { Submission } from "../../verify/submission.ts";
import { isTable, isText, type Source } from "../files.ts";
import { methodFor } from "../plan/kind.ts";
import { GiveUp, LARGER_MODEL, type Session } from "../procedure.ts";
import type { Situation } from "../situation.ts";
import { unfounded } from "../work/figures.ts";
import { type Claim, claimsOf, findingOn, inventions } from "./claims.ts";
import { lostLines, missingFiles, testResults } from "./damage.ts";
import { findingOnFigures } from "./figures.ts";
import { knownTo, type Scene, sceneOf } from "./scene.ts";

/** Findings on a file that is worked out or drawn from others. `settles` if a program has left nothing to ask. */
async function derivation(scene: Scene, file: Source): Promise<{ findings: Finding[]; settles?: boolean }> {
  const { session, request, form, work, earlier } = scene;
  const sources = scene.sources.map(({ path }) => path);
  const isNew = (isText(file.path) || isTable(file.path)) && !earlier.some(({ path }) => path === file.path);
  const hasSources = sources.length > 0 || unfounded(file.text, request).length > 0;
  const isUntouched = scene.untouched.includes(file.path);
  if (!isUntouched && (form.subject || !isNew || !hasSources)) return { findings: [] };
  const titles = form.lines.filter(({ to }) => to && file.path.endsWith(to)).map(({ title }) => title);
  const part = work.length > 1 ? titles.join("; ") || file.path : undefined;
  const method = await methodFor(session, {
    words: request.replace("Request:\n", ""),
    part,
    files: isUntouched ? [file.path] : sources,
    barred: [],
  });
  if (isUntouched) {
    const unchanged = {
      requirement: part ?? "It is changed",
      met: false,
      note: "It is as it was before.",
      path: file.path,
    };
    return { findings: method === "edit" || method === "fix" ? [unchanged] : [], settles: true };
  }
  if (method === "calculate" || (method === "read" && sources.some(isTable))) {
    const finding = await findingOnFigures(scene, file, part);
    return finding ? { findings: [finding], settles: titles.length <= 1 } : { findings: [] };
  }
  return { findings: method === "read" && sources.length > 0 ? await inventions(scene, file) : [] };
}

async function findingsOnContent(scene: Scene): Promise<Finding[]> {
  const findings: Finding[] = [];
  const open: Source[] = [];
  // Tests have been run, and a small model misreads them.
  for (const file of scene.work.filter(({ path }) => scene.work.length === 1 || !isTestFile(path))) {
    const derived = await derivation(scene, file);
    findings.push(...derived.findings);
    if (!derived.settles) open.push(file);
  }
  // A figure that the model has worked out in its head, or made up, is no yardstick.
  const isFounded = ({ text }: Claim) => unfounded(text, knownTo(scene)).length === 0;
  const claims = open.length > 0 ? await claimsOf({ ...scene, work: open }) : [];
  for (const claim of claims.filter(isFounded)) findings.push(await findingOn(scene, claim));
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
