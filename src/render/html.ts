/** Makes one HTML file that needs nothing else: no script, and its pictures and charts within it. */
import { type Chart, chartDescription } from "./charts/chart.ts";
import { chartShapes } from "./charts/shapes.ts";
import { COLORS } from "./colors.ts";
import { type Block, type Content, type Run, type Table, withTitle } from "./content.ts";
import { escaped, tag } from "./office/xml.ts";

const STYLE = `
body{max-width:46rem;margin:3rem auto;padding:0 1.25rem;font:17px/1.55 system-ui,sans-serif;color:#${COLORS.text};overflow-wrap:break-word}
h1,h2,h3,h4,h5,h6{color:#${COLORS.heading};line-height:1.2;margin:1.7em 0 .5em;break-after:avoid}
header h1{font-size:2.2rem;margin:0 0 .4rem}header p{margin:.2rem 0;font-size:1.1rem}
header p,figcaption,.caption,blockquote,.notes{color:#${COLORS.muted}}
a{color:#${COLORS.link}}sup a{text-decoration:none}sup{line-height:0}li>p{margin:.25em 0}
.table{overflow-x:auto;margin:1rem 0}table{border-collapse:collapse;width:100%;font-size:.92rem;font-variant-numeric:tabular-nums}
th,td{padding:.4rem .6rem;border-bottom:1px solid #${COLORS.rule};text-align:start;vertical-align:top}
th{background:#${COLORS.heading};color:#fff;vertical-align:bottom}th a{color:inherit}.end{text-align:end}td.end{white-space:nowrap}.center{text-align:center}
.total td{background:#${COLORS.tint};border-top:2px solid #${COLORS.heading}}
figure{margin:1.5rem 0;text-align:center;break-inside:avoid}img,svg{max-width:100%}figcaption,.caption{font-size:.9rem;font-weight:600}
blockquote{margin:1rem 0;padding-inline-start:1rem;border-inline-start:3px solid #${COLORS.rule}}
code{font:.88em ui-monospace,Consolas,monospace}pre{background:#${COLORS.tint};padding:.8rem;overflow-x:auto}
hr,.notes{border:0;border-top:1px solid #${COLORS.rule};margin:2rem 0}.notes{font-size:.85rem;padding-top:1rem}
@media print{body{margin:0;max-width:none;font-size:11pt}th,td{print-color-adjust:exact}}`;

const TAGS = { code: "code", bold: "strong", italic: "em", struck: "s", raised: "sup", lowered: "sub" } as const;

function runHtml(run: Run): string {
  const text = escaped(run.text).replaceAll("\n", "<br>");
  const link = run.note ? `#note-${run.note}` : run.link;
  return Object.entries(TAGS).reduce(
    (inner, [key, name]) => (run[key as keyof typeof TAGS] ? `<${name}>${inner}</${name}>` : inner),
    link ? tag("a", { href: link }, text) : text,
  );
}

const runsHtml = (runs: Run[]) => runs.map(runHtml).join("");

function chartSvg(chart: Chart): string {
  const shapes = chartShapes(chart, 480, 260).map((shape) => {
    if ("path" in shape) {
      const { path: d, color, width, opacity } = shape;
      return tag(
        "path",
        width ? { d, fill: "none", stroke: `#${color}`, "stroke-width": width } : { d, fill: `#${color}`, opacity },
      );
    }
    const [x, y] = [shape.x.toFixed(1), shape.y.toFixed(1)];
    const look = {
      "font-size": shape.size.toFixed(1),
      "font-weight": shape.bold ? 600 : undefined,
      fill: `#${shape.color}`,
    };
    return tag(
      "text",
      {
        x,
        y,
        ...look,
        "text-anchor": ["start", "middle", "end"][shape.anchor * 2],
        transform: shape.upright ? `rotate(-90 ${x} ${y})` : undefined,
      },
      escaped(shape.text),
    );
  });
  return tag(
    "svg",
    {
      viewBox: "0 0 480 260",
      role: "img",
      "aria-label": chartDescription(chart),
      direction: "ltr",
      "font-family": "Arial, sans-serif",
    },
    shapes.join(""),
  );
}

function tableHtml({ rows, align, totals }: Table): string {
  const [head, ...body] = rows.map((row, at) => {
    const name = at === 0 ? "th" : "td";
    const cells = row.map((runs, column) => `<${name} class="${align[column]}">${runsHtml(runs)}</${name}>`);
    return `<tr${totals.has(at) ? ' class="total"' : ""}>${cells.join("")}</tr>`;
  });
  return `<div class="table"><table><thead>${head}</thead><tbody>${body.join("\n")}</tbody></table></div>`;
}

function blocksHtml(blocks: Block[], topLevel: number): string {
  const blockHtml = (block: Block): string => {
    switch (block.kind) {
      case "heading":
        return tag(`h${Math.min(6, block.level + topLevel - 1)}`, {}, runsHtml(block.runs) || " ");
      case "paragraph":
      case "caption":
        return `<p dir="auto"${block.kind === "caption" ? ' class="caption"' : ""}>${runsHtml(block.runs)}</p>`;
      case "list":
        return tag(
          block.start === undefined ? "ul" : "ol",
          { start: block.start },
          block.items.map((item) => `<li>${blocksHtml(item, topLevel)}</li>`).join("\n"),
        );
      case "quote":
        return `<blockquote>${blocksHtml(block.blocks, topLevel)}</blockquote>`;
      case "code":
        return `<pre dir="ltr"><code>${escaped(block.text)}</code></pre>`;
      case "table":
        return tableHtml(block);
      case "picture": {
        const { bytes, type, description } = block.picture;
        const image = tag("img", {
          src: `data:image/${type};base64,${Buffer.from(bytes).toString("base64")}`,
          alt: description,
        });
        return `<figure>${image}${block.caption && `<figcaption>${escaped(block.caption)}</figcaption>`}</figure>`;
      }
      case "chart":
        return `<figure>${chartSvg(block.chart)}</figure>`;
      default:
        return { rule: "<hr>", break: '<div style="break-after:page"></div>', comment: "" }[block.kind];
    }
  };
  return blocks.map(blockHtml).join("\n");
}

export function writeHtml(written: Content, name: string): Uint8Array {
  const { title, byline, blocks, notes, language, rightToLeft } = withTitle(written);
  const page = [
    `<!doctype html>\n<html lang="${escaped(language)}" dir="${rightToLeft ? "rtl" : "ltr"}"><head><meta charset="utf-8">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">`,
    `<title>${escaped(title ?? name)}</title><style>${STYLE}</style></head><body>`,
    `<header>${title ? `<h1>${escaped(title)}</h1>` : ""}${byline.map((line) => `<p>${escaped(line)}</p>`).join("")}</header>`,
    `<main>${blocksHtml(blocks, title ? 2 : 1)}</main>`,
    notes.length > 0
      ? `<ol class="notes">${notes.map((note, at) => `<li id="note-${at + 1}">${runsHtml(note)}</li>`).join("\n")}</ol>`
      : "",
    "</body></html>\n",
  ];
  return Buffer.from(page.join("\n"));
}
