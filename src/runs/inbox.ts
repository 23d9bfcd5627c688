import fs from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { hear } from "../agent/questions.ts";
import { CANCELLED, type Stopper } from "../agent/stopper.ts";
import type { Journal } from "../journal/journal.ts";
import type { StateFolder } from "../journal/state-folder.ts";
import type { Said } from "../records/standing.ts";
import { replaceFile } from "../system/files.ts";

/** Only the lock's owner writes the journal, so other commands leave their messages in the inbox, a file each. */
const messageSchema = z.object({
  version: z.literal(1),
  run: z.string(),
  body: z.discriminatedUnion("type", [
    z.object({ type: z.literal("steer"), text: z.string(), answers: z.string().optional() }),
    z.object({ type: z.enum(["pause", "cancel"]) }),
  ]),
});

type MessageBody = z.infer<typeof messageSchema>["body"];

export function postMessage(folder: StateFolder, run: string, body: MessageBody): void {
  const name = `${Date.now()}-${process.hrtime.bigint()}.json`;
  replaceFile(join(folder.inbox, name), JSON.stringify({ version: 1, run, body }));
}

/** Oldest first. */
function waitingMessages(folder: StateFolder, run: string): { name: string; body: MessageBody }[] {
  const names = fs.existsSync(folder.inbox) ? fs.readdirSync(folder.inbox) : [];
  return names
    .filter((name) => name.endsWith(".json"))
    .sort()
    .flatMap((name) => {
      try {
        const message = messageSchema.parse(JSON.parse(fs.readFileSync(join(folder.inbox, name), "utf8")));
        return message.run === run ? [{ name, body: message.body }] : [];
      } catch {
        return [];
      }
    });
}

/** Instructions and answers that the run has not taken in yet. */
export function waitingInstructions(folder: StateFolder, run: string): Said[] {
  return waitingMessages(folder, run).flatMap(({ body }) => (body.type === "steer" ? [body] : []));
}

/** A pause that came too late for the process it was meant for must not stop the next one. */
export function dropStalePauses(folder: StateFolder, run: string): void {
  for (const { name, body } of waitingMessages(folder, run)) {
    if (body.type === "pause") fs.rmSync(join(folder.inbox, name), { force: true });
  }
}

export function deliverMessages(folder: StateFolder, run: string, journal: Journal, stopper: Stopper): void {
  for (const { name, body } of waitingMessages(folder, run)) {
    if (body.type === "steer") {
      // A crash between the append and the removal leaves a message that the journal already has.
      const known = journal.state.instructions.some(({ message }) => message === name);
      if (!known) hear({ journal, stopper }, { text: body.text, answers: body.answers, message: name });
    } else {
      stopper.abort(body.type === "cancel" ? CANCELLED : { outcome: "paused", reason: "The user paused the run." });
    }
    fs.rmSync(join(folder.inbox, name), { force: true });
  }
}
