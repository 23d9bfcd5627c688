import type { CallView, ConversationBrief, Step } from "../documents.ts";
import { useFirst, useSearch } from "./long-lists.tsx";
import { Detail, Fold, Markdown, Quiet } from "./parts.tsx";
import { useDocument } from "./source.ts";

const GIST_CHARS = 200;
const FIRST_CONVERSATIONS = 100;

function Field({ name, value }: { name: string; value: string }) {
  return (
    <div class="field">
      <span>{name}</span>
      <pre dir="auto">{value}</pre>
    </div>
  );
}

function Call({ call: { key, name, gist, fields, composed, result } }: { call: CallView & Step }) {
  const summary = (
    <>
      <code>{name}</code>
      <bdi class="gist">{gist}</bdi>
      {composed && <span class="tag">composed by code</span>}
      <span class={result?.failed ? "aside bad" : "aside"}>
        {result?.failed ? "failed" : (result?.took ?? "no result")}
      </span>
    </>
  );
  return (
    <Fold class="step" name={key} summary={summary}>
      {composed && <Quiet>The model did not make this call. Milepost put it together from what it said above.</Quiet>}
      {fields.map(([field, value]) => (
        <Field key={field} name={field} value={value} />
      ))}
      {result && <Field name="result" value={result.output} />}
    </Fold>
  );
}

function StepView({ step }: { step: Step }) {
  switch (step.kind) {
    case "call":
      return <Call call={step} />;
    case "said":
      return <Markdown blocks={step.blocks} />;
    case "failure":
      return <p class="step-failure">The request failed: {step.text}</p>;
    case "note":
      return (
        <Detail name={step.key} label={step.label} gist={step.text.slice(0, GIST_CHARS)}>
          <pre dir="auto">{step.text}</pre>
        </Detail>
      );
    case "answer":
      return (
        <Detail name={step.key} label="Model's answer" gist={step.text.slice(0, GIST_CHARS)}>
          <Field name="Milepost asked" value={step.question} />
          <Field name="the model answered" value={step.text} />
        </Detail>
      );
  }
}

function Steps({ run, brief }: { run: string; brief: ConversationBrief }) {
  const steps = useDocument("conversation", run, brief.id, brief.version);
  if (!steps) return <Quiet>Loading…</Quiet>;
  return (
    <div class="steps">
      {steps.map((step) => (
        <StepView key={step.key} step={step} />
      ))}
    </div>
  );
}

/** `ofSubtask`: the list stands under its subtask's title, and a worker's conversation starts open. */
export function Conversations(props: { run: string; briefs: ConversationBrief[]; ofSubtask?: boolean }) {
  const { run, briefs, ofSubtask } = props;
  const { found, field } = useSearch("conversation", briefs, ({ role, title }) => `${role} ${title}`);
  const [first, more] = useFirst("conversations", found, FIRST_CONVERSATIONS);
  if (briefs.length === 0) return <Quiet>No model has been asked yet.</Quiet>;
  return (
    <div class="rows">
      {field}
      {first.map((brief) => (
        <Fold
          key={brief.id}
          name={brief.id}
          open={ofSubtask && brief.role === "worker"}
          summary={
            <>
              <span class="role">{brief.role}</span>
              <bdi class="name">{ofSubtask ? "" : brief.title}</bdi>
              <span class="aside usage">{brief.usage}</span>
            </>
          }
        >
          <Steps run={run} brief={brief} />
        </Fold>
      ))}
      {more}
    </div>
  );
}
