import type { Guide } from "../../guidance/guide.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Conversations } from "../../loop/conversations.ts";
import type { AgentRole } from "../../model/roles.ts";
import type { Toolbox } from "../../tools/builtin.ts";
import type { Briefing } from "./briefs.ts";

/** What a role needs to hold its conversation. */
export interface RoleContext extends Briefing {
  journal: Journal;
  conversations: Conversations;
  tools: Toolbox;
  /** Undefined if this role's model makes its own calls. */
  guideFor(role: AgentRole): Guide | undefined;
}
