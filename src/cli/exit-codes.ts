import type { Outcome } from "../journal/events.ts";

export const EXIT_CODES: Record<Outcome, number> = {
  done: 0,
  answered: 0,
  unfinished: 1,
  cancelled: 1,
  misconfigured: 2,
  paused: 3,
  interrupted: 130,
};
