import { Time } from "./parts.tsx";
import type { Connection } from "./source.ts";

const WORDS = {
  live: "Connected",
  silent: "No answer",
  lost: "Disconnected",
  replaced: "Disconnected",
  failing: "Error",
};

const ADVICE = {
  silent: "The page's server does not answer. If “milepost view” is suspended, continue it.",
  lost: "The page's server has gone. Start “milepost view” again, and open the new address that it prints.",
  replaced:
    "This address no longer works, since “milepost view” was started again. Open the new address that it printed.",
  failing: "The page's server cannot read the runs:",
};

interface Props {
  connection: Connection;
  /** When the server last answered. */
  now?: string;
  problem?: string;
}

export function ConnectionNote({ connection, now }: Props) {
  if (connection === "export") return <span class="connection">Exported {now && <Time at={now} />}</span>;
  return (
    <span class={`connection ${connection === "live" ? "live" : "lost"}`} role="status">
      {WORDS[connection]}
    </span>
  );
}

export function ConnectionTrouble({ connection, now, problem }: Props) {
  if (connection === "live" || connection === "export") return null;
  return (
    <p class="notice failed" role="alert">
      {ADVICE[connection]} {connection === "failing" && problem} That stops no run.{" "}
      {now && (
        <strong>
          Below is how things stood on <Time at={now} />.
        </strong>
      )}
    </p>
  );
}
