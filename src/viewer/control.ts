/** Carries out what the user asks for on the page, by the same means as `steer`, `pause` and `cancel`. */
import { z } from "zod";
import { UsageError } from "../errors.ts";
import { cancel, pause, steerAndRecord } from "../runs/index.ts";
import type { Order } from "./documents.ts";
import type { Library } from "./library.ts";

export const orderSchema: z.ZodType<Order> = z.union([
  z.object({
    run: z.string(),
    action: z.literal("steer"),
    text: z.string(),
    answers: z.object({ subtask: z.string(), at: z.string() }).optional(),
  }),
  z.object({ run: z.string(), action: z.enum(["pause", "cancel"]) }),
]);

/** A page may be behind: its order must not reach a later run, nor its answer a later question. */
function refuseIfStale(library: Library, order: Order): void {
  const { actions = [], questions = [] } = library.index().runs.find(({ id }) => id === order.run)?.standing ?? {};
  if (!actions.includes(order.action)) throw new UsageError("The run has moved on, and that can no longer be done.");
  if (order.action !== "steer") return;
  const { answers } = order;
  const isMeant = ({ subtask, at }: (typeof questions)[number]) => subtask === answers?.subtask && at === answers.at;
  if (answers && !questions.some(isMeant)) throw new UsageError("That question is no longer open.");
  if (!answers && questions.some(({ outline }) => outline))
    throw new UsageError("The plan is waiting for your approval. Answer that instead.");
}

/** Throws a `UsageError` that says why it cannot be done. */
export async function obey(library: Library, order: Order): Promise<void> {
  refuseIfStale(library, order);
  const place = { workspace: library.place.root, stateDir: library.place.folder.root };
  if (order.action === "steer") await steerAndRecord(place, order.text, order.answers?.subtask ?? null);
  else await (order.action === "pause" ? pause : cancel)(place);
}
