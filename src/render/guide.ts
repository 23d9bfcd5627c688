/** How to write what `render` takes. It is shown on request and with a refusal, so that no prompt has to carry it. */

export const CHART_GUIDE = `A chart is a code block in the Markdown:
\`\`\`chart
type: column        # or bar, line, area, pie, scatter; stacked: true
title: Revenue by region
data: out/review.xlsx     # or a CSV file. The first column has the labels, and the first row the series' names
range: Summary!A1:C5      # optional, as is columns: [Region, Q2, Q3]
format: "$#,##0"          # optional, as are x_title and y_title
\`\`\`
In place of data, give labels: [North, South] and series: {Q2: [10, 12], Q3: [11, 15]}.`;

export const WORKBOOK_GUIDE = `A workbook is a YAML or JSON file. Row 1 of a sheet is its header. Put formulas in quotes, in English with commas:
sheets:
  - name: Sales
    csv: in/sales.csv
    add_columns: {Margin: "=C2-D2"}     # optional; written for row 2, and filled down
  - name: Summary
    rows:                               # after the CSV's rows, if it has both
      - [Region, Revenue, Share]
      - [North, "=SUMIF(Sales!A:A,A2,Sales!C:C)", "=B2/B$3"]
      - [Total, "=SUM(B2:B2)"]
    formats: {B: "$#,##0", "C2:C3": "0.0%"}
    charts: [{type: column, title: Revenue, range: "A1:B2"}]
A CSV file alone makes one sheet. Its cells that start with = stay text, unless formulas is true.`;

export const GUIDE = `Write a source file, then render it. To change the result, edit the source and render again.

Markdown makes a .docx, .pptx, .pdf or .html file: headings, lists, tables, footnotes[^1], ![caption](picture.png) and charts. Footnotes suit citations: "[^1]: in/report.pdf, p. 3". Optional front matter: title, subtitle, author, date, lang, paper (a4, letter), orientation (landscape). "Table: caption" above a table names it, and a line "\\newpage" starts a page.
In a deck, "# Title" and its paragraph make the title slide, and each "## Heading" starts a slide. A slide holds about six short points, or a table of eight rows, or a chart with three points. From a paragraph that starts "Notes:", the rest of a slide is for the speaker.
template names a .docx or .pptx whose look to take: its styles, fonts, colours, layouts, headers and footers.

${CHART_GUIDE}

${WORKBOOK_GUIDE}`;
