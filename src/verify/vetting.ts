import { resolve } from "node:path";
import type { CheckSite } from "../checks/check.ts";
import { commandsOf } from "../checks/command.ts";
import { kindOf } from "../checks/kinds.ts";
import { checkProblem } from "../checks/run.ts";
import { messageOf } from "../errors.ts";
import type { Check, Plan, Subtask } from "../plan/plan.ts";
import { planProblems } from "../plan/rules.ts";
import { type Parsed, parsePlan } from "../plan/schema.ts";
import { literalPattern } from "../text/escapes.ts";
import { isWithin } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

export const NO_SHELL =
  "commands cannot run here, because there is no sandbox. Mend it as `milepost doctor` says, or accept the risk with --no-sandbox";

export function isRecord({ root, reserved }: Workspace, path: string): boolean {
  return reserved.some((record) => isWithin(record, resolve(root, path)));
}

/** Why a command would check the user's own files in place of the branch's, if it would. */
export function wrongCopyProblem(command: string, { usersCopy, workspace }: CheckSite): string | undefined {
  if (usersCopy === undefined) return undefined;
  const named = new RegExp(`(?<=^|[\\s"'=:(<>])${literalPattern(usersCopy)}(?![\\w.-])[^\\s"':;&|)]*`, "g");
  const opened = [...workspace.allowRead, ...workspace.allowWrite].filter((folder) => !isWithin(folder, usersCopy));
  const path = command.match(named)?.find((each) => !opened.some((folder) => isWithin(folder, each)));
  return path && `it names ${path}, where the work on a branch does not show. Use a path relative to the workspace.`;
}

/** Holds a plan's paths and checks against this workspace. It makes the paths relative, and collects what is wrong. */
export class Vetter {
  readonly problems: string[] = [];
  readonly #site: CheckSite;

  constructor(site: CheckSite) {
    this.#site = site;
  }

  path(path: string, where: string, access: "read" | "write"): string {
    const { workspace } = this.#site;
    try {
      const { relative, absolute } = workspace.resolve(path, access);
      // A record can be read, but checking it would let Milepost vouch for itself.
      if (isRecord(workspace, absolute)) workspace.resolve(path, "write");
      if (access === "write" && absolute === workspace.root)
        this.problems.push(`${where}: name files, not the workspace.`);
      return relative || ".";
    } catch (error) {
      this.problems.push(`${where}: ${messageOf(error)}`);
      return path;
    }
  }

  check(check: Check, where: string): Check {
    const problem = checkProblem(check, this.#site.checkKinds);
    if (problem) this.problems.push(`${where}: ${problem}`);
    if (kindOf(check)?.needs === "shell" && !this.#site.shell.available) this.problems.push(`${where}: ${NO_SHELL}.`);
    const wrongCopy = commandsOf([check]).flatMap((command) => wrongCopyProblem(command, this.#site) ?? []);
    this.problems.push(...wrongCopy.map((text) => `${where}: ${text}`));
    return typeof check.path === "string" ? { ...check, path: this.path(check.path, where, "read") } : check;
  }

  subtask(subtask: Subtask): Subtask {
    const name = `Subtask "${subtask.id}"`;
    const globs = subtask.outputs.filter((path) => path.includes("*"));
    this.problems.push(
      ...globs.map((path) => `${name}: the output ${path} is a pattern; name each file, or their folder.`),
    );
    if (subtask.for_each !== undefined) this.path(subtask.for_each, `${name}, for_each`, "read");
    return {
      ...subtask,
      outputs: [...new Set(subtask.outputs.map((path) => this.path(path, `${name}, output`, "write")))],
      checks: subtask.checks.map((check, index) => this.check(check, `${name}, check ${index + 1}`)),
    };
  }
}

export function vetPlan(data: unknown, site: CheckSite): Parsed<Plan> {
  const parsed = parsePlan(data);
  if (!parsed.ok) return parsed;
  const vetter = new Vetter(site);
  const plan = {
    requirements: parsed.value.requirements,
    subtasks: parsed.value.subtasks.map((subtask) => vetter.subtask(subtask)),
    report: parsed.value.report.map(({ title, from }) => ({
      title,
      from: vetter.path(from, `Report section "${title}"`, "read"),
    })),
  };
  const problems = [...vetter.problems, ...planProblems(plan)];
  return problems.length > 0 ? { ok: false, problems } : { ok: true, value: plan };
}
