export interface AuditCase {
  id: string;
  kind: "text" | "answer" | "edit" | "sum" | "code" | "mixed";
  language: string;
  goal: string;
  /** The files before the work. */
  before: Record<string, string>;
  /** What the work wrote; null deletes a file. */
  after: Record<string, string | null>;
  /** Why the work falls short of the goal. Absent if it is right. */
  fault?: string;
}
