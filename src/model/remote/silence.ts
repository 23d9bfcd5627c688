import { onAbort, untilAborted } from "../../system/abort.ts";
import { startTimer } from "../../system/timers.ts";
import type { RespondOptions } from "../model.ts";
import { Fault } from "./fault.ts";
import type { Turn, Wire, WireRequest } from "./wire.ts";

/** Long enough for a local server to read a large prompt on a CPU, or for a model to reason out of sight. */
const SILENCE_MS = 10 * 60_000;

/** One request, given up when the model makes no progress for too long, even if the wire ignores its signal. */
export async function sendUnlessSilent(
  wire: Wire,
  request: WireRequest,
  { signal, onText, silenceMs = SILENCE_MS }: RespondOptions & { silenceMs?: number | undefined },
): Promise<Turn> {
  const controller = new AbortController();
  const onSilence = () => controller.abort(new Fault("silent", `no progress for ${silenceMs / 1000} s`));
  const timer = startTimer(silenceMs, onSilence);
  const callOff = onAbort(signal, () => controller.abort(signal?.reason));
  try {
    return await untilAborted(controller.signal, () =>
      wire(request, {
        signal: controller.signal,
        onProgress: () => timer.refresh(),
        onText: (piece) => controller.signal.aborted || onText?.(piece),
      }),
    );
  } finally {
    clearTimeout(timer);
    callOff();
    // Closes a stream that was left half read.
    controller.abort();
  }
}
