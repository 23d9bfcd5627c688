/** The forms of `view --control`. */
import { useState } from "preact/hooks";
import type { Order, QuestionView, StandingView } from "../documents.ts";
import { useRemembered } from "./memory.ts";
import { send } from "./source.ts";

const UNREACHABLE = "the page's server cannot be reached.";

/** `give` resolves to whether the order was taken, and `note` says so to the reader. */
function useOrders() {
  const [state, setState] = useState<{ isBusy?: boolean; said?: string; problem?: string }>({});
  async function give(order: Order, said = ""): Promise<boolean> {
    setState({ isBusy: true });
    const failure = await send(order).catch((error: Error) =>
      error instanceof TypeError ? UNREACHABLE : error.message,
    );
    setState(failure === undefined ? { said } : { problem: failure });
    return failure === undefined;
  }
  const note = (
    <p class={state.problem ? "bad" : "quiet"} aria-live="polite">
      {state.problem ? `Not done: ${state.problem}` : state.said}
    </p>
  );
  return { give, note, isBusy: state.isBusy };
}

/** Enter sends, and Shift-Enter begins a line. The draft stays until the server has it. */
function TextForm(props: { run: string; label: string; button: string; answers?: QuestionView }) {
  const { run, label, button, answers } = props;
  const [text, setText] = useRemembered(`draft ${answers?.subtask} ${answers?.at}`, "");
  const { give, note, isBusy } = useOrders();
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (isBusy || text.trim() === "") return;
    if (await give({ run, action: "steer", text, answers }, "Sent.")) setText("");
  }
  return (
    <form class="order" onSubmit={submit}>
      <textarea
        dir="auto"
        rows={1}
        aria-label={label}
        placeholder={label}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)}
      />
      <button type="submit" disabled={isBusy || text.trim() === ""}>
        {button}
      </button>
      {note}
    </form>
  );
}

export function AnswerForm({ run, question }: { run: string; question: QuestionView }) {
  const { give, note, isBusy } = useOrders();
  if (!question.outline) return <TextForm run={run} label="Your answer" button="Answer" answers={question} />;
  const approve = () => give({ run, action: "steer", text: "yes", answers: question });
  return (
    <>
      <div class="order">
        <button type="button" class="main" disabled={isBusy} onClick={approve}>
          Approve the plan
        </button>
        {note}
      </div>
      <TextForm run={run} label="Or say what to change" button="Change" answers={question} />
    </>
  );
}

export function Controls({
  run,
  actions,
  canSteer,
}: {
  run: string;
  actions: StandingView["actions"];
  canSteer: boolean;
}) {
  const { give, note, isBusy } = useOrders();
  const [isSure, setSure] = useState(false);
  const button = (label: string, onClick: () => unknown, look = "") => (
    <button key={label} type="button" class={look} disabled={isBusy} onClick={onClick}>
      {label}
    </button>
  );
  const cancelling = isSure
    ? [
        button("Yes, cancel for good", () => give({ run, action: "cancel" }), "bad"),
        button("Keep it", () => setSure(false)),
      ]
    : button("Cancel the run", () => setSure(true));
  return (
    <div class="controls">
      {canSteer && <TextForm run={run} label="An instruction for the run" button="Steer" />}
      <div class="order">
        {actions.includes("pause") && button("Pause", () => give({ run, action: "pause" }))}
        {actions.includes("cancel") && cancelling}
        {note}
      </div>
    </div>
  );
}
