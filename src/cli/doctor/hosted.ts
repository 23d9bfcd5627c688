import { callsOf, type Message, type Model, type ModelFailure, type ModelRequest } from "../../model/model.ts";
import { formatCount, formatDuration } from "../../text/amounts.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";

const PATIENCE_MS = 60_000;
const TASK = "Call look_up with the key 'colour'. Then say in one word what it returned.";

const PROBE: Omit<ModelRequest, "messages"> = {
  role: "planner",
  system: "This is a connection test.",
  tools: [
    {
      name: "look_up",
      description: "Look up a value.",
      parameters: { type: "object", properties: { key: { type: "string" } }, required: ["key"] },
    },
  ],
};

/** What a run's own requests would have. */
type Asking = Pick<ModelRequest, "effort" | "maxOutputTokens" | "outputIsCapped">;

type Ask = (messages: Message[]) => ReturnType<Model["respond"]>;

/** Where the exchange ended. `step` names the request that failed, unless that was the first. */
type Exchange = { called: boolean; failure?: ModelFailure; step?: string };

/** What a long run does, in small: a call, its result, and then a history whose start has changed. */
async function exchange(ask: Ask): Promise<Exchange> {
  const first = await ask([{ role: "user", text: TASK }]);
  if (!first.ok) return { called: false, failure: first.failure };
  const { parts } = first.reply;
  if (callsOf(parts).length === 0) return { called: false };
  const history = (brief: string, text: string): Message[] => [
    { role: "user", text: brief },
    { role: "assistant", parts },
    ...callsOf(parts).map(({ id, name }) => ({ role: "tool" as const, callId: id, name, text, failed: false })),
  ];
  const steps = {
    "a tool's result": history(TASK, "green, as it has been since the records began"),
    "a trimmed history": history(`${TASK}\n\nYour notes on the work so far: none.`, "green [the rest is hidden]"),
  };
  for (const [step, messages] of Object.entries(steps)) {
    const result = await ask(messages);
    if (!result.ok) return { called: true, failure: result.failure, step };
  }
  return { called: true };
}

/** Holds one small exchange, and does not try a failed request again. `notices` are what a run would say of the model. */
export async function examineHostedModel(model: Model, asking: Asking, notices: string[]): Promise<Finding> {
  const { id, contextTokens, price, priceIsBound, reportsCost } = model.info;
  const givenUp = new AbortController();
  const conceded: string[] = [];
  const started = performance.now();
  const { called, failure, step } = await exchange((messages) =>
    model.respond(
      { ...PROBE, ...asking, messages },
      {
        signal: AbortSignal.any([givenUp.signal, AbortSignal.timeout(PATIENCE_MS)]),
        onRetry: (reason) => givenUp.abort(reason),
        onConcession: (reason, remedy) => conceded.push(`It refused a request (${reason}), so ${remedy}.`),
      },
    ),
  );
  if (!failure) {
    const priced = reportsCost ? "from the server" : priceIsBound ? "bounded" : price ? "known" : "unknown";
    const facts = `${formatCount(contextTokens)} tokens of context, price ${priced}`;
    const held = called
      ? "It called a tool, read the result, and took a trimmed history."
      : "It did not call the tool that it was asked to. Check that the model and its server support tools, or use --guided.";
    const detail = [
      `${id} answered in ${formatDuration(performance.now() - started)}; ${facts}.`,
      held,
      ...conceded,
      ...notices,
    ];
    return (called && !model.info.retired ? ok : warning)("model", detail.join(" "));
  }
  if (givenUp.signal.aborted) {
    const cure = "Check that its server is up, that --base-url and the network are right, and that it has quota left.";
    return problem("model", `${id} did not answer (${givenUp.signal.reason}). ${cure}`);
  }
  if (failure.kind === "aborted") {
    return warning("model", `${id} was silent for ${formatDuration(PATIENCE_MS)}. If it is loading, try again later.`);
  }
  if (!step || failure.refusal === undefined) return problem("model", failure.message);
  const outlook = "A long run will not hold well: it would go on only by dropping what the server refuses.";
  return problem("model", `${id} called a tool, but refused ${step} (${failure.refusal}). ${outlook}`);
}
