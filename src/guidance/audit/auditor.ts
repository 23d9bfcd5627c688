import type { Submission } from "../../verify/submission.ts";
import { GiveUp, LARGER_MODEL, type Session } from "../procedure.ts";
import type { Situation } from "../situation.ts";

export async function audit(_session: Session, _situation: Situation, _submission: Submission): Promise<never> {
  throw new GiveUp(`A small model cannot audit this. ${LARGER_MODEL}`);
}
