import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, UsageError } from "../../errors.ts";
import { NO_USAGE } from "../../model/usage.ts";
import type { Sandbox } from "../../workspace/sandbox/sandbox.ts";
import { makeLinksRelative, removeFolder } from "../folders.ts";
import { openSession, programOf, type RoundOutput } from "../harness/session.ts";
import { toAtif } from "../proxy/atif.ts";
import type { RecordingProxy } from "../proxy/proxy.ts";
import { readTrace } from "../proxy/trace.ts";
import type { Upstream } from "../proxy/upstream.ts";
import { createWorkspace } from "../task/fixtures.ts";
import { TaskModules } from "../task/modules.ts";
import { addGrade, inAttempt, publish, writeJson } from "./attempt.ts";
import { asFailedGrader, askJudge, type GradingContext, gradeOf, runGrader } from "./grading.ts";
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
  worker?: string;
}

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
      programOf(spec.harness, env);
      const upstream = await context.upstreamOf(spec.model);
      await createWorkspace(spec.task, layout.workspace);
      await modules.prepare(layout, spec.repeat);
      await modules.requireGrader(spec.grader);
      const last = await runHarness({ spec, context, dir, modules, run }, upstream);
      const graders = { [spec.grader]: await runGrader(modules, spec.grader, layout, run) };
      for (const name of spec.task.graders.keys()) {
        graders[name] ??= await runGrader(modules, name, layout, run).catch(asFailedGrader);
      }
      const graded = gradeOf(spec.task, spec.grader, graders, await askJudge(spec.task, modules, dir, context));
      if (run.calls === 0 && last?.ended === "exited") weighSilence(spec.harness, last, graded, run);
      grade = graded;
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
  const { env, sandbox, secrets, signal } = context;
  const layout = trialLayout(dir);
  const paths = {
    sandbox: layout.sandbox,
    workspace: layout.workspace,
    routes: join(layout.sandbox, "routes.json"),
    home: join(layout.scratch, "home"),
    tmp: join(layout.scratch, "tmp"),
  };
  const model = { info: upstream.model.info, name: upstream.name };
  const access = context.proxy.open({ upstream, traceFile: layout.trace, routesFile: paths.routes });
  let last: RoundOutput | undefined;
  let fault: string | undefined;
  let sessionId: string;
  try {
    const session = await openSession({ harness, task, model, access, paths, env, sandbox, secrets, signal });
    sessionId = session.id;
    last = await playRounds(session, modules, layout.logs, run);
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
