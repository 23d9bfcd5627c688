/** The agent's roles. Each can have a model and an effort of its own; without one it takes its `standIn`'s, or the main one. */
export const ROLE_MODELS = {
  planner: { help: "a model for planning and replanning" },
  worker: { help: "a model for the subtasks" },
  replanner: { help: "a model for replanning alone", standIn: "planner" },
  reviewer: { help: "a model for review checks and the audit" },
  auditor: { help: "a model for the audit of the finished work", standIn: "reviewer" },
} as const;

export type AgentRole = keyof typeof ROLE_MODELS;

export const ROLES = Object.keys(ROLE_MODELS) as AgentRole[];

/** The role whose model `role` uses, or undefined for the main model. */
export function modelOwner(role: AgentRole, hasOwn: (role: AgentRole) => boolean): AgentRole | undefined {
  const { standIn }: { help: string; standIn?: AgentRole } = ROLE_MODELS[role];
  return [role, standIn].find((each) => each && hasOwn(each));
}
