import { randomUUID } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { messageOf, UsageError } from "../../errors.ts";
import { isFile, mayAccess } from "../../system/files.ts";
import { mapValues } from "../../text/json.ts";
import { capture } from "../../workspace/process/capture.ts";
import { type Environment, runProcess } from "../../workspace/process/run.ts";
import { findProgram, type Sandbox } from "../../workspace/sandbox/sandbox.ts";
import { packagePath } from "../package.ts";
import type { TrialAccess } from "../proxy/proxy.ts";
import type { Task } from "../task/task.ts";
import { inheritedEnvironment, trialEnvironment } from "./environment.ts";
import { argsFor, filesFor, type HarnessModel } from "./fitting.ts";
import type { Harness } from "./harness.ts";
import { fill, fillJson, type Placeholders } from "./placeholders.ts";
import { scriptsIn } from "./scripts.ts";
import { isSecret, sightOf, temporaryPathsIn } from "./sight.ts";

const MAX_LOG_BYTES = 2 * 1024 * 1024;

/** Everything that a harness is given for the rounds of one trial. */
export interface Session {
  id: string;
  harness: Harness;
  task: Task;
  model: HarnessModel;
  access: TrialAccess;
  paths: { sandbox: string; workspace: string; routes: string; home: string; tmp: string };
  /** The evaluator's own. */
  env: Environment;
  /** Undefined runs the harness unconfined. */
  sandbox: Sandbox | undefined;
  secrets: string[];
  signal?: AbortSignal;
}

export type RoundOutput = Awaited<ReturnType<typeof runRound>>;

/** The program to start. Throws a `UsageError` if the harness is not installed. */
export function programOf(harness: Harness, env: Environment): string {
  const command = fill(harness.command, ownPlaceholders(harness));
  const candidates = command.includes("/")
    ? [resolve(harness.dir, command), resolve(command)]
    : [findProgram(command, env)];
  const program = candidates.find((path) => path !== undefined && existsSync(path));
  const missing = program === undefined ? command : readPaths(harness).find((path) => !existsSync(path));
  if (program === undefined || missing !== undefined) {
    const mend = /\s/.test(harness.command) ? 'move its arguments from "command" to "args"' : "mend its file";
    const cure = harness.install ? `Install it with: ${harness.install}` : `Install it, or ${mend}.`;
    throw new UsageError(`The harness ${harness.name} is not installed: "${missing}" was not found. ${cure}`);
  }
  if (isFile(program) && mayAccess(program, constants.X_OK)) return program;
  throw new UsageError(`${program} is not a program. If it is a script, run chmod +x on it.`);
}

/** Makes the throw-away home, with the harness's settings in it, and a routes file for it to merge into. */
export async function openSession(given: Omit<Session, "id">): Promise<Session> {
  const session = { ...given, id: randomUUID() };
  const { home, tmp, routes } = session.paths;
  for (const dir of [home, tmp]) await mkdir(dir, { recursive: true, mode: 0o700 });
  await writeFile(routes, "{}\n");
  for (const [name, content] of Object.entries(filesFor(session.harness, session.model))) {
    const filled = fillJson(content, placeholdersOf(session));
    await mkdir(dirname(join(home, name)), { recursive: true });
    await writeFile(join(home, name), typeof filled === "string" ? filled : JSON.stringify(filled, null, 2));
  }
  return session;
}

/** Runs one round, counted from 0. When it returns, every process that the harness started has ended. */
export async function runRound(
  session: Session,
  round: { index: number; prompt: string; variables: Record<string, string> },
) {
  const { harness, paths, signal } = session;
  const promptFile = join(paths.sandbox, `prompt-${round.index + 1}.txt`);
  // An earlier round may have left a link of this name.
  await rm(promptFile, { force: true, recursive: true });
  await writeFile(promptFile, round.prompt, { flag: "wx" });

  const values = new Map([...placeholdersOf(session), ["prompt", round.prompt], ["prompt_file", promptFile]]);
  const args = argsFor(harness, session.model, round.index).map((arg) => fill(arg, values));
  const command = [programOf(harness, session.env), ...args];
  const confined = confine(session, command, round.variables);
  const env = {
    ...inheritedEnvironment(session.env),
    ...confined.env,
    ...round.variables,
    ...trialEnvironment(values, session.access, paths.routes),
    ...mapValues(harness.env, (value) => fill(value, values)),
  };
  const streams = { stdout: capture(MAX_LOG_BYTES), stderr: capture(MAX_LOG_BYTES) };
  const { ended, exitCode } = await runProcess(confined.argv, {
    cwd: paths.workspace,
    env,
    timeoutMs: session.task.roundTimeoutMs,
    signal,
    input: harness.stdin && fill(harness.stdin, values),
    maxOutputBytes: 2,
    onOutput: (chunk, stream) => streams[stream].add(chunk),
  }).catch((error) => {
    throw new UsageError(`The harness ${harness.name} could not be started: ${messageOf(error)}`);
  });
  if (ended === "aborted") throw signal?.reason;
  const ok = exitCode !== null && harness.ok_exit_codes.includes(exitCode);
  return { ended, exitCode, ok, command, promptFile, stdout: streams.stdout.text(), stderr: streams.stderr.text() };
}

function confine(session: Session, command: string[], variables: Record<string, string>) {
  const { harness, paths, sandbox, secrets } = session;
  if (sandbox === undefined) return { argv: command, env: { TMPDIR: paths.tmp } };
  const needs = { program: command[0] ?? "", named: namedPaths(harness), read: readPaths(harness) };
  const unseen = harness.ownFiles.find((path) => path !== needs.program && !needs.read.includes(path));
  if (unseen !== undefined && isSecret(harness.dir, secrets)) {
    throw new UsageError(`${unseen} is in a task's or a results folder, which no harness can see. Move it out.`);
  }
  const sight = sightOf(needs, secrets, session.env);
  const spec = {
    cwd: paths.workspace,
    // The proxy and the hooks' servers are on loopback, and some tasks need the web.
    network: true,
    readable: sight.readable,
    // The workspace is a mount of its own, so that it cannot be swapped for a link.
    writable: [paths.sandbox, paths.workspace, paths.home, ...temporaryPathsIn(variables, secrets)],
    hidden: sight.hidden,
    aliases: [{ source: paths.tmp, target: "/tmp", writable: true }],
  };
  const TMPDIR = sandbox.name === "bubblewrap" ? "/tmp" : paths.tmp;
  return { argv: sandbox.wrap(spec, command), env: { ...sight.env, TMPDIR } };
}

/** Its folder, its arguments, the scripts inside those, and the folders of a variable such as `PYTHONPATH`. */
function namedPaths(harness: Harness): string[] {
  const filled = (texts: string[]) => texts.map((text) => fill(text, ownPlaceholders(harness)));
  const args = filled([...harness.args, ...(harness.next_args ?? [])]);
  const searched = Object.entries(harness.env).flatMap(([name, value]) =>
    name.endsWith("PATH") ? value.split(delimiter) : [],
  );
  return [harness.dir, ...args, ...args.flatMap(scriptsIn), ...filled(searched)];
}

function readPaths(harness: Harness): string[] {
  return harness.read
    .map((path) => fill(path, ownPlaceholders(harness)))
    .map((path) => (isAbsolute(path) ? path : resolve(harness.dir, path)));
}

function ownPlaceholders(harness: Harness): Placeholders {
  const milepost = packagePath("dist", "milepost.js");
  return new Map(Object.entries({ harness_dir: harness.dir, node: process.execPath, milepost }));
}

function placeholdersOf({ id, harness, task, model, access, paths }: Session): Placeholders {
  const values = {
    workspace: paths.workspace,
    sandbox: paths.sandbox,
    home: paths.home,
    session_id: id,
    task_id: task.id,
    model_id: model.info.id,
    model_name: model.name,
    context_tokens: Math.max(model.info.contextTokens, harness.min_context_tokens),
    base_url: access.openaiBaseUrl,
    api_key: access.key,
  };
  return new Map([...ownPlaceholders(harness), ...Object.entries(values)]);
}
