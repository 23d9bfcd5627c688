/** The parts of a brief that do not come from the user, and that can be taken out when a server refuses them. */

/** Under this heading, each fenced block is a file. */
export const WHOLE_FILES = "Whole files, as they are now (read any others yourself)";

/** The headings of what other models, or checks, have said. */
export const ACCOUNTS = {
  notes: "Notes from earlier workers (not checked)",
  summaries: "Done before your subtask",
  setback: "What came before (earlier files are still there)",
  trigger: "Why you are called",
};

const NOTE = "is withheld, since the model's server refused a request that held it.";

export function withoutFiles(brief: string): string {
  const start = brief.indexOf(`\n# ${WHOLE_FILES}\n`);
  const [head, tail] = start < 0 ? [brief, ""] : [brief.slice(0, start), brief.slice(start)];
  return (head + tail.replace(/^(`{3,})$.*?^\1$/gms, `[Its text ${NOTE}]`))
    .replace(/^<file path="(.*?)">$.*?^<\/file>$/gms, `[The text of $1 ${NOTE}]`)
    .replace(/^(`{3,})diff$.*?^\1$/gms, `[A diff ${NOTE}]`);
}

export function withoutAccounts(brief: string): string {
  const parts = brief.split(/(?<=\n\n)(?=# )/).map((part) => {
    const heading = Object.values(ACCOUNTS).find((each) => part.startsWith(`# ${each}\n`));
    return heading ? `# ${heading}\n[This ${NOTE}]\n\n` : part;
  });
  return parts.join("");
}
