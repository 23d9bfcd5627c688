import { z } from "zod";
import type { Journal } from "../journal/journal.ts";
import { oneLine } from "../text/plain.ts";
import { defineTool, type Tool } from "../tools/tool.ts";

const MAX_CHARS = 500;
const noteSchema = z.object({ text: z.string().trim().min(1).max(MAX_CHARS) });

/** Unlike a summary, a note reaches every later worker, and outlasts a subtask that fails. */
export function noteTool(journal: Journal, subtask: string): Tool {
  return defineTool({
    name: "leave_note",
    description: "Tell all later workers a fact that cost you time: how to run the tests, what failed.",
    input: noteSchema,
    repeatable: true,
    run(input) {
      const text = oneLine(input.text);
      if (!journal.state.notes.some((note) => note.text === text)) journal.append({ type: "note_left", subtask, text });
      return { output: "Noted." };
    },
  });
}
