import type { Guide } from "../../guidance/guide.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Conversations } from "../../loop/conversations.ts";
import { needsShortPrompts } from "../../model/model.ts";
import type { AgentRole } from "../../model/roles.ts";
import type { Toolbox } from "../../tools/builtin.ts";
import { scratchShellTool } from "../../tools/shell.ts";
import type { Site } from "../../workspace/site.ts";
import type { Briefing } from "./briefing.ts";

/** What a role needs to hold its conversation. */
export interface RoleContext extends Briefing {
  journal: Journal;
  conversations: Conversations;
  tools: Toolbox;
  /** Undefined if this role's model makes its own calls. */
  guideFor(role: AgentRole): Guide | undefined;
}

/**
 * What a role that plans may look with, and the site on which its commands leave no change. A small model gets no shell,
 * since it would try to do the work there.
 */
export function forLooking({ tools, workspace, shell, conversations }: RoleContext, role: AgentRole) {
  const hasShell = shell.available && !needsShortPrompts(conversations.modelOf(role));
  const site: Site = { workspace, shell: { ...shell, run: shell.runAside } };
  return { site, hasShell, tools: hasShell ? [...tools.reading, scratchShellTool] : tools.reading };
}
