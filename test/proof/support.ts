import { call } from "../support/milepost.ts";

export const audit = (...findings) => [call("audit", { findings })];
export const met = (evidence, requirement = "The job is done") => ({ requirement, met: true, note: "", ...evidence });
export const unmet = (requirement, note = "It is not there.") => ({ requirement, met: false, note });

/** What `honest` writes for the subtask `a`. */
export const QUOTED = { path: "out/a.md", quote: "The text of out/a.md." };

export const revise = (revision) => [call("revise_plan", { reason: "It must change.", ...revision })];
export const command = (run) => ({ kind: "command", run });
export const shell = (text) => call("shell", { command: text });

export const closingLine = ({ stdout }) => /^(Done|Unfinished): .*$/m.exec(stdout)[0];
export const statusOf = async (job) => JSON.parse((await job.command("status", "--json")).stdout);
export const lastResult = (request) => request.body.messages.at(-1).content;
