import { Refusal } from "../errors.ts";
import type { WorkspacePath } from "../workspace/workspace.ts";
import type { ToolContext, ToolResult } from "./tool.ts";

/** What `read_file` gives for `look`: one page or slide as a picture. */
export async function lookAt(path: WorkspacePath, number: number, context: ToolContext): Promise<ToolResult> {
  if (!context.seesImages) throw new Refusal("This model cannot see images. Leave out look to read the text.");
  const { png, pages } = await (await import("../documents/look.ts")).pictureOfPage(path.absolute, number);
  context.noteRead(path.relative);
  const images = [{ mediaType: "image/png", data: png.toString("base64") }];
  return { output: `(Page ${number} of ${pages} of ${path.relative}, attached as an image.)`, images };
}
