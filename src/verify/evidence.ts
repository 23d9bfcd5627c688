/** An auditor's "met" counts only with evidence that code has verified. */
import { openDocument } from "../documents/open.ts";
import { textOf } from "../documents/read.ts";
import { messageOf, Refusal } from "../errors.ts";
import type { Finding } from "../journal/events.ts";
import { headAndTail } from "../text/clip.ts";
import { oneLine } from "../text/plain.ts";
import { OUTPUT_FOLDER } from "../workspace/guarded.ts";
import type { Site } from "../workspace/site.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isRecord } from "./vetting.ts";

const MAX_OUTPUT_CHARS = 600;

const isSavedOutput = (path: string) => path.startsWith(`${OUTPUT_FOLDER}/`);

/** The site as an auditor has it: the records hold the workers' own account, and no command leaves a change. */
export function siteForAudit({ workspace, shell }: Site): Site {
  const resolve: Workspace["resolve"] = (path, access) => {
    const found = workspace.resolve(path, access);
    if (!isRecord(workspace, found.absolute) || isSavedOutput(found.relative)) return found;
    throw new Refusal(`${path} is Milepost's own record of the run, and no part of the work. Read the work itself.`);
  };
  return { workspace: { ...workspace, resolve }, shell: { ...shell, run: shell.runAside } };
}

/** Line breaks, indentation, bold type and Unicode spelling may differ between a file and a faithful quotation of it. */
const comparable = (text: string) => oneLine(text.replaceAll("**", "")).normalize("NFKC");

async function quoteProblem(workspace: Workspace, quote: string, path?: string): Promise<string | undefined> {
  if (!path) return "it has a quote, but no path";
  try {
    const { absolute, relative } = workspace.resolve(path, "read");
    if (isSavedOutput(relative)) return `${path} is saved output; give the command itself`;
    const document = await openDocument(absolute);
    const texts = [await textOf(document), ...(document.kind === "html" ? [document.text] : [])];
    if (texts.some((text) => comparable(text).includes(comparable(quote)))) return undefined;
    return `its quote is not in ${path}; copy one unbroken passage exactly`;
  } catch (error) {
    return `${path} cannot be read: ${messageOf(error)}`;
  }
}

async function commandProblem({ shell }: Site, command: string, limits: Limits): Promise<string | undefined> {
  try {
    const { exitCode, output } = await shell.runAside(command, limits);
    if (exitCode === 0) return undefined;
    const ending = exitCode === null ? "ran out of time" : `exits ${exitCode}`;
    return `its command ${ending}: ${headAndTail(oneLine(output), MAX_OUTPUT_CHARS) || "no output"}`;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

type Limits = { timeoutMs: number; signal: AbortSignal };

/** For each finding, why it cannot count as met though it says so, if it cannot. All evidence that is given must hold. */
export async function evidenceProblems(site: Site, findings: Finding[], limits: Limits) {
  const ran = new Map<string, string | undefined>();
  async function problemOf({ path, quote = "", command }: Finding): Promise<string | undefined> {
    const isQuoted = comparable(quote) !== "";
    if (!isQuoted && !command) return "it has no evidence";
    const misquoted = isQuoted ? await quoteProblem(site.workspace, quote, path) : undefined;
    if (misquoted || !command) return misquoted;
    if (!ran.has(command)) ran.set(command, await commandProblem(site, command, limits));
    return ran.get(command);
  }
  const problems: (string | undefined)[] = [];
  for (const finding of findings) problems.push(finding.met ? await problemOf(finding) : undefined);
  limits.signal.throwIfAborted();
  return problems;
}
