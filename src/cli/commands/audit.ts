import type { Command } from "commander";
import { statusOfAudit } from "../../journal/audits.ts";
import { evidenceInWords, verdictInWords } from "../../records/audit-record.ts";
import { auditWork } from "../../runs/index.ts";
import { brief } from "../../text/clip.ts";
import { oneLine } from "../../text/plain.ts";
import { withEngineOptions } from "../engine-options.ts";
import { withSettings } from "../flags.ts";
import { print, printJson } from "../print.ts";
import { type RequestFlags, readRequest, withGoal } from "../request.ts";
import { type Flags, loadSettings } from "../settings/load.ts";

async function showAudit(goal: string | undefined, flags: Flags & RequestFlags & { since?: string }): Promise<void> {
  const request = { ...(await readRequest(goal, flags)), since: flags.since };
  const loaded = await loadSettings(flags, process.env);
  const { audit, doubts, usage } = await withEngineOptions(loaded, false, (options) => auditWork(request, options));
  const status = statusOfAudit(audit);
  process.exitCode = status === "passed" ? 0 : 1;
  const { model, findings, unverified = [], noVerdict: reason = null } = audit;
  if (flags.json) return printJson({ audit: status, model, findings, unverified, reason, doubts, usage });
  for (const finding of findings) {
    const detail = [finding.note, finding.met ? evidenceInWords(finding) : finding.path].flatMap((text) =>
      text ? brief(text, 600) : [],
    );
    print([`${finding.met ? "met    " : "NOT MET"}  ${brief(finding.requirement)}`, ...detail].join("\n         "));
  }
  for (const requirement of unverified) print(`unverified  ${brief(requirement)}`);
  for (const doubt of doubts) print(`Doubt: ${oneLine(doubt)}`);
  print(oneLine(verdictInWords(audit)));
}

export function addAuditCommand(program: Command): void {
  const command = withGoal(
    program.command("audit").description("hold anyone's work against a goal, and change nothing"),
  );
  withSettings(command.option("--since <git-ref>", "the work is what has changed since this commit"), [
    "records",
    "notify",
    "audit",
    "protect",
    "parallel",
    "attempts",
    "subtaskTimeout",
    "answerTimeout",
    "allowWrite",
    "plannerModel",
    "workerModel",
    "replannerModel",
    "reviewerModel",
  ])
    .option("--json", "print the findings as JSON")
    .action(showAudit);
}
