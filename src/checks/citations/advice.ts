/** How to cite, as workers are told beforehand and on a failure. */

export const SYNTAX = "[in/report.pdf, p. 3], [in/sales.xlsx, Sheet1!B4], [notes.txt] or [https://a.fetched/page]";
export const OWN_FIGURES =
  "A citation vouches for every figure before it in its sentence or table row. Follow a figure that you worked out " +
  "with its arithmetic, over figures that you cite: [calculated: (450 - 400) / 400], " +
  "or over cells: [calculated from in/sales.csv: SUM(C2:C40)]. Put any other figure of your own after the citation.";
