import type { Journal } from "../journal/journal.ts";
import { openQuestions, subtaskOf } from "../journal/queries.ts";
import type { Question, RunState, SubtaskState, Trigger } from "../journal/state.ts";
import { Halt } from "../loop/host.ts";
import { startable } from "../plan/graph.ts";
import type { Subtask } from "../plan/plan.ts";
import { type AskPerson, putQuestion } from "./questions.ts";
import type { Stopper } from "./stopper.ts";

/** What a run is made of. Each step journals what it did, and throws a `Halt` if it has to stop before its end. */
export interface Steps {
  parallelism(): number;
  /** Tries the checks that the user gave, unless work has begun. */
  tryChecks(): Promise<void>;
  /** Returns why there is no plan, if there is none. */
  plan(): Promise<string | undefined>;
  /** Finds the goal's language, unless the planner has stated it. */
  noteLanguage(): Promise<void>;
  takeBaseline(): Promise<void>;
  expand(entry: SubtaskState, glob: string): Promise<void>;
  work(subtask: SubtaskState, signal: AbortSignal): Promise<void>;
  replan(trigger: Trigger): Promise<void>;
  askPerson: AskPerson | undefined;
  /** The plan, for the user to approve. */
  outline(): string;
  checkFinally(): Promise<void>;
  audit(): Promise<void>;
}

export interface Schedule {
  journal: Journal;
  stopper: Stopper;
  steps: Steps;
  readInbox(): void;
}

/** A step that has started and not ended. */
interface Running {
  kind: "worker" | "replanner" | "question";
  subtask?: SubtaskState;
  controller: AbortController;
  /** False once the plan or the user has overtaken it. */
  wanted(): boolean;
}

export function ready(state: RunState, running: Subtask[], limit: number): Subtask[] {
  return startable(state.plan, (id) => subtaskOf(state, id).status, running, limit);
}

/** Starts whatever the state allows each time it changes, until nothing is running and nothing can start. */
class Scheduler {
  readonly #schedule: Schedule;
  readonly #running = new Set<Running>();
  readonly #put = new Set<Question>();
  #baselinedPlan: unknown;
  #error: { cause: unknown } | undefined;
  #wake = () => {};

  constructor(schedule: Schedule) {
    this.#schedule = schedule;
  }

  async runToRest(): Promise<void> {
    const unlisten = this.#schedule.journal.listen(({ type }) => {
      if (type === "user_steered" || type === "plan_revised") this.#dropOvertaken();
      else if (type === "subtask_checked") this.#wake();
    });
    try {
      for (;;) {
        const woken = new Promise<void>((resolve) => (this.#wake = resolve));
        await this.#startWhatCanStart().catch((error) => this.#fail(error));
        if (this.#running.size === 0) break;
        await woken;
      }
    } finally {
      unlisten();
    }
    if (this.#error) throw this.#error.cause;
  }

  async #startWhatCanStart(): Promise<void> {
    const { journal, stopper, steps } = this.#schedule;
    const { state } = journal;
    while (this.#baselinedPlan !== state.plan && !stopper.stop) {
      this.#baselinedPlan = state.plan;
      await steps.takeBaseline();
    }
    if (stopper.stop) return this.#dropOvertaken();

    const question = openQuestions(state).find((each) => !this.#put.has(each));
    if (question && steps.askPerson && !this.#has("question")) this.#startQuestion(question, steps.askPerson);

    // Nothing new starts while the plan may be about to change.
    if (this.#has("replanner")) return;
    const [trigger] = state.triggers;
    if (trigger) return this.#start({ kind: "replanner", wanted: () => true }, () => steps.replan(trigger));

    const working = [...this.#running].flatMap(({ subtask }) => (subtask ? [subtask.spec] : []));
    for (const { id, for_each: glob } of ready(state, working, steps.parallelism())) {
      const subtask = subtaskOf(state, id);
      const { generation } = subtask;
      const wanted = () => !subtask.superseded && subtask.generation === generation;
      this.#start({ kind: "worker", subtask, wanted }, (signal) =>
        glob === undefined ? steps.work(subtask, signal) : steps.expand(subtask, glob),
      );
    }
  }

  #startQuestion(question: Question, askPerson: AskPerson): void {
    const { journal, stopper } = this.#schedule;
    const { state } = journal;
    const wanted = () => !stopper.stop && openQuestions(state).includes(question);
    this.#put.add(question);
    this.#start({ kind: "question", wanted }, (signal) => putQuestion(this.#schedule, askPerson, question, signal));
  }

  #start(description: Omit<Running, "controller">, action: (signal: AbortSignal) => Promise<void>): void {
    const step = { ...description, controller: new AbortController() };
    this.#running.add(step);
    action(AbortSignal.any([this.#schedule.stopper.signal, step.controller.signal]))
      .catch((error) => this.#fail(error))
      .finally(() => {
        this.#running.delete(step);
        this.#wake();
      });
  }

  #has(kind: Running["kind"]): boolean {
    return [...this.#running].some((step) => step.kind === kind);
  }

  #dropOvertaken(): void {
    for (const step of this.#running) if (!step.wanted()) step.controller.abort(new Halt("No longer wanted."));
    if (!this.#schedule.stopper.stop) this.#wake();
  }

  /** A `Halt` only ends its own step. Anything else stops the others first, and is thrown once they have. */
  #fail(error: unknown): void {
    if (error instanceof Halt) return;
    this.#error ??= { cause: error };
    this.#schedule.stopper.abort({ outcome: "interrupted", reason: "Stopped by an error." });
  }
}

export function workThroughPlan(schedule: Schedule): Promise<void> {
  return new Scheduler(schedule).runToRest();
}
