import { html } from "./html.ts";

/** The address's fragment picks the one view that is shown, so the page can be read without its script. */
export const STYLE = html`<style>
:root {
  color-scheme: light dark;
  --page: #fbfbf9; --panel: #f1f1ed; --line: #dddcd5; --text: #22252a; --quiet: #62666d;
  --accent: #23608f; --good: #2a6f41; --bad: #a83a2e;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #16181b; --panel: #1f2226; --line: #34383e; --text: #e3e4e6; --quiet: #9ea3ab;
    --accent: #84b8e3; --good: #7fc896; --bad: #ee9488;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 76rem; margin: 0 auto; padding: 0 1.5rem 4rem;
  background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif;
}
section { display: none; padding-top: 2rem; }
section:target, body:not(:has(section:target)) #overview { display: block; }
h1 { margin: 0 0 .25rem; font-size: 1.5rem; font-weight: 600; }
h2 { margin: 2.25rem 0 .5rem; font-size: 1.05rem; font-weight: 600; }
h1, p, li { overflow-wrap: anywhere; }
p { margin: .25rem 0 .75rem; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
nav { margin-bottom: .75rem; color: var(--quiet); }
.quiet, th, small, .notes { color: var(--quiet); }
.notes { padding-left: 1.1rem; font-size: .9rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .4rem 1.25rem .4rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { font-size: .85rem; font-weight: 500; }
.n { text-align: right; }
td.n, td:first-child { white-space: nowrap; }
.facts { display: flex; flex-wrap: wrap; gap: .5rem 1.5rem; margin: .75rem 0; overflow-wrap: anywhere; }
.facts dt { color: var(--quiet); font-size: .85rem; }
.facts dd { margin: 0; }
.grid th, .grid td { padding: .2rem .4rem .2rem 0; border: 0; vertical-align: middle; }
.grid tbody th { padding-right: 1rem; color: var(--text); font-size: 1rem; }
.grid a { display: block; min-width: 9rem; padding: .55rem .7rem; border-radius: 6px; background: var(--panel); color: inherit; }
.grid a:hover { outline: 1px solid var(--accent); text-decoration: none; }
.grid b { font-size: 1.2rem; font-weight: 600; }
.grid small { white-space: nowrap; }
.grid svg { display: block; width: 100%; height: 10px; margin: .2rem 0; overflow: visible; }
.grid line { stroke: var(--line); stroke-width: 2; stroke-linecap: round; }
.grid line.range { stroke: var(--accent); stroke-width: 5; opacity: .45; }
.grid circle { fill: var(--accent); }
.pass { color: var(--good); }
.fail, .tool_error small, .request_failed small { color: var(--bad); }
pre { margin: 0; font: 13px/1.45 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
.raw, .tool_call pre, .tool_result pre, .tool_error pre { padding: .4rem .6rem; border-radius: 4px; background: var(--panel); }
.trace { margin: 0; padding: 0; list-style: none; }
.trace li { display: grid; grid-template-columns: minmax(6rem, 12rem) minmax(0, 1fr); gap: 1rem; padding: .3rem 0; }
.trace .call { display: block; margin-top: .4rem; border-top: 1px solid var(--line); }
.trace summary { overflow: hidden; color: inherit; font-size: .9rem; text-overflow: ellipsis; white-space: nowrap; }
.trace img { max-width: min(100%, 28rem); max-height: 20rem; }
.conversation { padding: .4rem 0; border-bottom: 1px solid var(--line); }
.outputs { margin: 0 0 .5rem; padding-left: 1.1rem; }
th button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
[aria-sort="ascending"] button::after { content: " ↑"; }
[aria-sort="descending"] button::after { content: " ↓"; }
.filters:not([hidden]) { display: flex; flex-wrap: wrap; gap: .4rem 1.25rem; margin: .75rem 0; color: var(--quiet); }
.filters + .scroll td { white-space: nowrap; }
.filters select { max-width: 14rem; font: inherit; }
.system pre, .history pre { color: var(--quiet); }
summary { cursor: pointer; color: var(--accent); }
@media (max-width: 40rem) {
  body { padding-inline: 1rem; }
  .trace li, .trace li > small { display: block; }
  .grid thead { display: none; }
  .grid tr { display: flex; flex-wrap: wrap; }
  .grid tbody th { flex-basis: 100%; overflow-wrap: anywhere; }
  .grid td { flex: 1; white-space: normal; }
  .grid a::before { content: attr(data-harness); display: block; color: var(--quiet); font-size: .85rem; }
}
</style>`;
