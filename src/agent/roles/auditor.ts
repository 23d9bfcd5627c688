import { z } from "zod";
import { auditConversation } from "../../journal/audits.ts";
import type { Audit, Failure, Finding, Findings } from "../../journal/events.ts";
import { conversationOf } from "../../journal/queries.ts";
import type { Conversation } from "../../journal/state.ts";
import type { RoleScript } from "../../loop/conversations.ts";
import { giveUpTool } from "../../loop/give-up.ts";
import { callsOf, type ToolCall } from "../../model/model.ts";
import { plural } from "../../text/amounts.ts";
import { bullets } from "../../text/markdown.ts";
import { readingTools } from "../../tools/builtin.ts";
import { scratchShellTool } from "../../tools/shell.ts";
import { defineTool, type Tool } from "../../tools/tool.ts";
import { evidenceProblems, siteForAudit } from "../../verify/evidence.ts";
import type { Submission } from "../../verify/submission.ts";
import { auditorBrief } from "./audit-brief.ts";
import type { RoleContext } from "./context.ts";
import { auditorPrompt } from "./prompts.ts";

const MAX_SUBMISSIONS = 3;

/** Models fill a field that they do not need with null or nothing. */
const optional = (description: string) =>
  z.preprocess((value) => value || undefined, z.string().optional()).describe(description);

const finding = z.object({
  requirement: z.string().trim().min(1).describe("one thing that the user asked for"),
  met: z.boolean(),
  note: z.string().default("").describe("what you saw"),
  path: optional("the file that it is about, and that quote is from"),
  quote: optional("a short passage, copied exactly"),
  command: optional("exits 0 only if it is met; for one that is not, it becomes the check of the repair"),
});

const input = z.object({ findings: z.array(finding).min(1) });

/** The findings of each reply that had any. A model may spread them over several calls. */
function submitted({ turns }: Conversation): Finding[][] {
  const findingsIn = ({ name, arguments: given }: ToolCall) =>
    (name === "audit" && input.safeParse(given).data?.findings) || [];
  return turns.map(({ parts }) => callsOf(parts).flatMap(findingsIn)).filter(({ length }) => length > 0);
}

function auditTool(context: RoleContext, id: string): Tool<Findings | Failure> {
  const { state } = context;
  return defineTool<z.infer<typeof input>, Findings | Failure>({
    name: "audit",
    description: "End the audit with all of your findings.",
    input,
    repeatable: true,
    async run(_, { signal }) {
      const all = submitted(conversationOf(state, id));
      const findings = all.at(-1) ?? [];
      const found = await evidenceProblems(context, findings, { timeoutMs: state.settings.commandTimeout, signal });
      // One unmet finding settles it, and the mended work is audited whole.
      const unverified = findings.filter((_, at) => found[at]).map(({ requirement }) => requirement);
      if (findings.some(({ met }) => !met))
        return { output: "Noted.", ending: { findings: findings.filter((_, at) => !found[at]), unverified } };
      const problems = found.flatMap((problem, at) => (problem ? `"${findings[at]?.requirement}": ${problem}.` : []));
      // Leaving out the finding that lacked evidence must not be a way to pass.
      if (all.some(({ length }) => length > findings.length))
        problems.push("There are fewer findings than before. Give them all again.");
      if (problems.length === 0) return { output: "Noted.", ending: { findings } };
      const output = `Not counted as met. Call audit again with all findings, each with evidence that holds (a path and quote, or a command) or with met: false (${plural(MAX_SUBMISSIONS - all.length, "call")} left).\n${bullets(problems)}`;
      const failure = `The auditor's evidence did not hold: ${problems.join(" ")}`;
      return { output, failed: true, ...(all.length >= MAX_SUBMISSIONS && { ending: { failure } }) };
    },
  });
}

/** Has a fresh context hold the work against the user's words. Throws a `Halt` if the run stops first. */
export async function audit(given: RoleContext, submission: Submission, signal: AbortSignal): Promise<Audit> {
  const context = { ...given, ...siteForAudit(given) };
  const { state, conversations } = context;
  const model = conversations.modelOf("auditor");
  const id = auditConversation(state);
  const script: RoleScript<Findings> = {
    id,
    role: "auditor",
    system: auditorPrompt(context, submission.hasRecords),
    brief: () => auditorBrief(context, submission, model),
    tools: [
      ...readingTools,
      ...(context.shell.available ? [scratchShellTool] : []),
      auditTool(context, id),
      giveUpTool,
    ],
    nudge: "There is no verdict until you call audit.",
    composer: context.guideFor("auditor")?.auditor(submission),
  };
  const ending = await conversations.hold(script, context, signal);
  return { model: model.id, ...("findings" in ending ? ending : { findings: [], noVerdict: ending.failure }) };
}
