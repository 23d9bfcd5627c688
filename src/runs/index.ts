/** The only door to the engine for the command line, the library and the viewer. */

export type { Activity } from "../agent/conversations.ts";
export { DISK_FULL } from "../agent/drive.ts";
export type { AskPerson } from "../agent/questions.ts";
export type { FileDiff } from "../changes/diffs.ts";
export { auditWork } from "./audit.ts";
export { cancel, type LatestRun, pause, readLatestRun, steer, steerAndRecord } from "./control.ts";
export { diffLatestRun } from "./diff.ts";
export { waitingInstructions } from "./inbox.ts";
export { openModels } from "./models.ts";
export { notifying } from "./notify.ts";
export type { EngineOptions, OpenRun, Place, RunRequest } from "./options.ts";
export { ensureWritable, type Located, locate, refuseIfBusy } from "./place.ts";
export { chooseRecordFolder, recordFolder } from "./record-folder.ts";
export { currentReport, reportSource, whereaboutsWithin } from "./report.ts";
export { resumeRun } from "./resume.ts";
export type { Finished } from "./run-to-end.ts";
export { refuseMissingFolders } from "./site.ts";
export { planOnly, startRun } from "./start.ts";
export { refuseUnsignedDone, trustRun } from "./trust.ts";
export { type Undone, undo } from "./undo.ts";
export { verify } from "./verify.ts";
