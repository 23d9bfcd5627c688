import { headAndTail } from "../text/clip.ts";
import { GiveUp, type Session } from "./procedure.ts";

const MAX_TEXT_CHARS = 8000;

/** Anything but a plain yes fails the check. */
export async function review(session: Session, text: string, criteria: string): Promise<never> {
  const answer = await session.ask({
    system: "You are a strict reviewer.",
    text: `Text:\n${headAndTail(text, MAX_TEXT_CHARS)}\n\nRequirement: ${criteria}\n\nDoes the text meet the requirement? Answer Yes or No, then say why in one sentence.`,
    grammar: 'root ::= ("Yes" | "No") [.,] " " [^\\n]+ "\\n"{0,2}\n',
    maxTokens: 80,
  });
  const reason = answer.text.trim();
  throw new GiveUp(session.call("verdict", { passed: /^Yes[.,] /.test(reason), reason }).output);
}
