import { policyHash } from "../../../system/hash.ts";

/** Sorts a table by a column's heading, and filters the table after a form. Without it the page shows every row. */
export const SCRIPT = String.raw`
const UNITS = { min: 60, h: 3600 };
function amountOf(text) {
  const [, figure, unit] = /(-?[\d.]+) ?(min|h)?/.exec(text.replaceAll(",", "")) ?? [];
  return figure === undefined ? -1e99 : figure * (UNITS[unit] ?? 1);
}
for (const heading of document.querySelectorAll("table:not(.grid) thead th")) {
  const body = heading.closest("table").tBodies[0];
  if (body.rows.length < 2) continue;
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const order = heading.className ? (a, b) => amountOf(a) - amountOf(b) : (a, b) => a.localeCompare(b);
    const textOf = (row) => row.cells[heading.cellIndex].textContent;
    for (const row of [...body.rows].sort((a, b) => sign * order(textOf(a), textOf(b)))) body.append(row);
  });
}
for (const form of document.querySelectorAll(".filters")) {
  const rows = [...form.nextElementSibling.querySelectorAll("tbody tr")];
  form.hidden = false;
  form.addEventListener("input", () => {
    const chosen = [...form.querySelectorAll("select")].filter((select) => select.selectedIndex > 0);
    const fits = (row) => chosen.every((select) => row.cells[select.dataset.column].textContent === select.value);
    for (const row of rows) row.hidden = !fits(row);
    form.querySelector("output").value = rows.filter((row) => !row.hidden).length + " of " + rows.length;
  });
}
`;

/** The page's policy allows this script and no other. */
export const SCRIPT_HASH = policyHash(SCRIPT);
