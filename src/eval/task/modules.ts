import { existsSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { UsageError } from "../../errors.ts";
import { withoutSecrets } from "../../workspace/sandbox/environment.ts";
import { type Rubric, rubricSchema } from "../grade/rubric.ts";
import {
  type AdapterResult,
  type HookContext,
  type OracleContext,
  type OracleResult,
  oracleResultSchema,
  type RoundContext,
} from "./contract.ts";
import { Host, type HostOptions, type HostReply, type Language } from "./host.ts";
import type { Task } from "./task.ts";

const stateSchema = z.record(z.string(), z.unknown());

type Attempted<T> = { ok: true; value: T } | { ok: false; reason: string };

export type TrialPaths = Record<"sandbox" | "workspace" | "groundTruth", string>;

export interface ModuleOptions extends HostOptions {
  signal?: AbortSignal;
}

/**
 * A task's hooks, graders and rubric for one trial. Modules of one language share one process, so a grader finds the
 * servers and variables that the hooks left. A fault of the set-up (a hook that fails, a missing Python or import)
 * is thrown as a `UsageError`; a grader or a rubric that fails is a value. Always `close` it.
 */
export class TaskModules {
  readonly #task: Task;
  readonly #options: ModuleOptions;
  readonly #hosts: { language: Language; host: Host }[] = [];
  #prepared: HookContext | undefined;
  /** The part of the hooks' state that JSON can hold; the whole of it stays in their process. */
  #state: Record<string, unknown> = {};

  constructor(task: Task, options: ModuleOptions) {
    this.#task = task;
    // Without this, some published hooks open a public tunnel to their local server.
    const url = options.env.HARNESSBENCH_PUBLIC_URL_TEMPLATE ?? "{local_url}";
    const local = { HARNESSBENCH_PUBLIC_URL_TEMPLATE: url, CLAWBENCH_PUBLIC_URL_TEMPLATE: url };
    this.#options = { ...options, env: { ...local, ...withoutSecrets(options.env) } };
  }

  /** The strings that the hooks have returned so far. */
  get variables(): Record<string, string> {
    return Object.fromEntries(
      Object.entries(this.#state).flatMap(([key, value]) => (typeof value === "string" ? [[key, value]] : [])),
    );
  }

  async prepare({ sandbox, workspace, groundTruth }: TrialPaths, seed: number): Promise<void> {
    const task = { ...this.#task.attributes, task_id: this.#task.id, task_dir: this.#task.dir };
    this.#prepared = { task, sandbox, workspace, seed, ground_truth_file: groundTruth };
    await this.#hook("before the first round", { call: "prepare", module: this.#task.hooks, context: this.#prepared });
  }

  async afterRound(round: Omit<RoundContext, keyof HookContext>, result: AdapterResult): Promise<void> {
    const context = { ...this.#prepared, ...round };
    await this.#hook(`after round ${round.round_index + 1}`, { call: "after_round", context, result });
  }

  /** Has the reference script do one round's work. */
  async solve(module: string, roundIndex: number): Promise<void> {
    const context = { ...this.#prepared, round_index: roundIndex };
    const reply = await this.#call(module, { call: "solve", module, context });
    if (!reply.ok) throw new UsageError(`${basename(module)} failed in round ${roundIndex + 1}: ${reply.reason}`);
  }

  async score(
    name: string,
    workspace: string,
    given: Omit<OracleContext, "taskDir">,
  ): Promise<Attempted<OracleResult>> {
    const module = this.#graderModule(name);
    const groundTruth = given.groundTruth && existsSync(given.groundTruth) ? given.groundTruth : undefined;
    const context = { ...given, groundTruth, taskDir: this.#task.dir };
    const reply = await this.#call(module, { call: "score", module, workspace, context });
    throwIfMissing(module, reply);
    return parsed(module, reply, oracleResultSchema);
  }

  /** Both parts are undefined for a task that has no rubric of its own. */
  async rubric(): Promise<Attempted<Rubric>> {
    const module = this.#task.rubric;
    if (module === undefined) return { ok: true, value: {} };
    return parsed(module, await this.#call(module, { call: "rubric", module }), rubricSchema);
  }

  /** Runs the clean-up hook once, in a new process if the first has died. Returns what went wrong. */
  async cleanUp(): Promise<string[]> {
    const [module, context] = [this.#task.hooks, this.#prepared];
    this.#prepared = undefined;
    if (module === undefined || context === undefined) return [];
    const request = { call: "cleanup", module, context, state: this.#state };
    const reply = await this.#hostFor(module).call(request, this.#task.moduleTimeoutMs);
    return reply.ok ? [] : [`${basename(module)} failed in its clean-up: ${reply.reason}`];
  }

  /** Cleans up, and ends every process. Returns what went wrong. */
  async close(): Promise<string[]> {
    try {
      return await this.cleanUp();
    } finally {
      await Promise.all(this.#hosts.map(({ host }) => host.close()));
    }
  }

  async #hook<R extends { call: string }>(when: string, request: R): Promise<void> {
    const module = this.#task.hooks;
    if (module === undefined) return;
    const reply = await this.#call(module, request);
    throwIfMissing(module, reply);
    if (!reply.ok) throw new UsageError(`${basename(module)} failed ${when}: ${reply.reason}`);
    this.#state = stateSchema.parse(reply.value);
  }

  async #call<R extends { call: string }>(module: string, request: R): Promise<HostReply> {
    const { signal } = this.#options;
    signal?.throwIfAborted();
    const reply = await this.#hostFor(module).call(request, this.#task.moduleTimeoutMs, signal);
    signal?.throwIfAborted();
    return reply;
  }

  #hostFor(module: string): Host {
    const language = module.endsWith(".py") ? "python" : "typescript";
    const running = this.#hosts.find((entry) => entry.language === language && entry.host.alive);
    if (running) return running.host;
    const host = new Host(language, this.#options);
    this.#hosts.push({ language, host });
    return host;
  }

  #graderModule(name: string): string {
    const module = this.#task.graders.get(name);
    if (module !== undefined && existsSync(module)) return module;
    throw new UsageError(`The grader ${module ?? name} is missing. Write it, or name another in task.yaml.`);
  }
}

function throwIfMissing(module: string, reply: HostReply): void {
  if (reply.ok || !reply.missing) return;
  throw new UsageError(`${basename(module)} needs something that is not installed: ${reply.reason.split("\n")[0]}`);
}

function parsed<T>(module: string, reply: HostReply, schema: z.ZodType<T>): Attempted<T> {
  if (!reply.ok) return { ok: false, reason: `${basename(module)} failed: ${reply.reason}` };
  const result = schema.safeParse(reply.value);
  if (result.success) return { ok: true, value: result.data };
  return {
    ok: false,
    reason: `${basename(module)} gave a result that is not valid:\n${z.prettifyError(result.error)}`,
  };
}
