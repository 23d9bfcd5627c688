import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, UsageError } from "../../errors.ts";
import { NO_USAGE } from "../../model/usage.ts";
import type { Sandbox } from "../../workspace/sandbox/sandbox.ts";
import { makeLinksRelative, removeFolder } from "../folders.ts";
import { openSession, programOf, type RoundOutput } from "../harness/session.ts";
import { toAtif } from "../proxy/atif.ts";
import type { Budget } from "../proxy/budget.ts";
import type { RecordingProxy } from "../proxy/proxy.ts";
import { readTrace } from "../proxy/trace.ts";
import type { Upstream } from "../proxy/upstream.ts";
import { prepareWorkspace } from "../task/fixtures.ts";
import { TaskModules } from "../task/modules.ts";
import { type OracleFitness, tryOracle } from "../task/try-oracle.ts";
import { addGrade, inAttempt, publish, writeJson } from "./attempt.ts";
import { asFailedGrader, askJudge, type GradingContext, gradeOf, NOT_JUDGED, runGrader } from "./grading.ts";
import { FORMAT_VERSION, type Grade, type Run, type Trial } from "./result.ts";
import { lastWords, playRounds } from "./rounds.ts";
import { folderNameOf, hashOf, type ModelChoice, recordedServer, type TrialSpec } from "./spec.ts";
import { trialLayout } from "./store.ts";

/** What the machine that runs a trial brings to it. */
interface TrialContext extends GradingContext {
  proxy: RecordingProxy;
  upstreamOf(model: ModelChoice): Promise<Upstream>;
  /** Undefined runs harnesses unconfined. */
  sandbox: Sandbox | undefined;
  /** From `secretsOf`. */
  secrets: string[];
  oracles: TriedOracles;
  budget?: Budget;
  worker?: string;
}

/** So that a grader is tried once, however many trials it has. */
export type TriedOracles = Map<string, Promise<OracleFitness>>;

/**
 * Runs and grades one trial in an attempt folder of its own, and publishes it by one rename. Whatever goes wrong
 * there is a result, unless the signal fires or the results folder cannot be written; then nothing is left behind.
 */
export function runTrial(spec: TrialSpec, context: TrialContext): Promise<Trial> {
  return inAttempt(context.out, async (dir) => {
    const layout = trialLayout(dir);
    await mkdir(layout.logs);
    const run = newRun(spec, context);
    const { env, signal } = context;
    const modules = new TaskModules(spec.task, { env, signal, log: join(layout.logs, "task.log") });
    let grade: Grade | undefined;
    try {
      grade = await runAndGrade({ spec, context, dir, modules, run });
    } catch (error) {
      run.error = messageOf(error);
    } finally {
      run.warnings.push(...(await modules.close()));
    }
    if (run.error !== null) signal?.throwIfAborted();
    await removeFolder(layout.scratch);
    await makeLinksRelative(layout.sandbox);
    await writeJson(layout.run, run);
    if (grade) await addGrade(dir, grade);
    await context.beforeStoring?.();
    return publish(context.out, { dir, run, grade }, folderNameOf(spec));
  });
}

interface Attempt {
  spec: TrialSpec;
  context: TrialContext;
  dir: string;
  modules: TaskModules;
  /** Filled in as the trial goes. */
  run: Run;
}

async function runAndGrade(attempt: Attempt): Promise<Grade> {
  const { spec, context, dir, modules, run } = attempt;
  const { task, grader } = spec;
  const layout = trialLayout(dir);
  programOf(spec.harness, context.env);
  const upstream = await context.upstreamOf(spec.model);
  const { broken, warning } = await fitnessOfOracle(attempt);
  if (broken !== undefined) {
    run.skipped = true;
    return gradeOf(task, grader, { [grader]: { ok: false, reason: broken } }, NOT_JUDGED);
  }
  if (warning !== undefined) run.warnings.push(warning);
  await prepareWorkspace(task, modules, layout, spec.repeat);
  const last = await runHarness(attempt, upstream);
  const graders = { [grader]: await runGrader(modules, grader, layout, run) };
  for (const name of task.graders.keys()) {
    graders[name] ??= await runGrader(modules, name, layout, run).catch(asFailedGrader);
  }
  const grade = gradeOf(
    task,
    grader,
    graders,
    await askJudge({ task, modules, dir, run, result: graders[grader] }, context),
  );
  if (run.calls === 0 && last?.ended === "exited") weighSilence(spec.harness, last, grade, run);
  return grade;
}

/** Only a sound oracle is remembered: a worker lives on while the user mends the machine. */
async function fitnessOfOracle({ spec: { task, grader }, context, dir }: Attempt): Promise<OracleFitness> {
  const { oracles, env, signal } = context;
  const key = `${task.hash} ${grader}`;
  const earlier = await oracles.get(key)?.catch(() => undefined);
  if (earlier && earlier.broken === undefined) return earlier;
  const trying = tryOracle(task, grader, { env, signal, log: join(trialLayout(dir).logs, "oracle-try.log") });
  oracles.set(key, trying);
  return trying;
}

function newRun(spec: TrialSpec, context: TrialContext): Run {
  const now = new Date().toISOString();
  return {
    version: FORMAT_VERSION,
    task: spec.task.id,
    harness: spec.harness.name,
    model: spec.model.id,
    baseUrl: recordedServer(spec.model),
    repeat: spec.repeat,
    hash: hashOf(spec),
    taskSource: spec.task.source,
    taskHash: spec.task.hash,
    startedAt: now,
    endedAt: now,
    sandboxed: context.sandbox !== undefined,
    worker: context.worker,
    rounds: [],
    calls: 0,
    usage: NO_USAGE,
    error: null,
    warnings: [],
  };
}

async function runHarness({ spec, context, dir, modules, run }: Attempt, upstream: Upstream) {
  const { task, harness } = spec;
  const { env, sandbox, secrets, budget, signal } = context;
  const layout = trialLayout(dir);
  const paths = {
    sandbox: layout.sandbox,
    workspace: layout.workspace,
    routes: join(layout.sandbox, "routes.json"),
    home: join(layout.scratch, "home"),
    tmp: join(layout.scratch, "tmp"),
  };
  const model = { info: upstream.model.info, name: upstream.name, wire: upstream.direct?.wires[0] };
  const access = context.proxy.open({ upstream, traceFile: layout.trace, routesFile: paths.routes, budget });
  let last: RoundOutput | undefined;
  let fault: string | undefined;
  let sessionId: string;
  try {
    const session = await openSession({ harness, task, model, access, paths, env, sandbox, secrets, signal });
    sessionId = session.id;
    last = await playRounds(session, modules, dir, run);
  } finally {
    ({ calls: run.calls, usage: run.usage, fault } = await access.close());
  }
  const trace = await readTrace(layout.trace);
  await writeJson(layout.trajectory, toAtif(trace, { sessionId, harness: harness.name, model: spec.model.id }));
  if (fault !== undefined) throw new UsageError(fault);
  return last;
}

/**
 * We wrote a built-in harness's settings, so if they lead it nowhere, that is no fault of the agent. But one that did
 * the work without the model, or said by its exit code that it could not, has given its answer.
 */
function weighSilence(harness: TrialSpec["harness"], last: RoundOutput, { outcome }: Grade, run: Run): void {
  if (last.ok && (last.exitCode !== 0 || (outcome ?? 0) > 0)) return;
  const silence = `The harness ${harness.name} exited with code ${last.exitCode} and never called the model. ${lastWords(last)}`;
  if (harness.builtIn) throw new UsageError(silence);
  if (!last.ok) run.warnings.push(silence);
}
