import type { ComponentChildren } from "preact";
import { diffName, type FileBrief, fileName } from "../documents.ts";
import { useFirst, useSearch } from "./long-lists.tsx";
import { Detail, Fold, Markdown, Quiet } from "./parts.tsx";
import { isExport, useDocument } from "./source.ts";

const FIRST_FILES = 100;
const LOOK_OF_LINE: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

interface Named {
  run: string;
  name: string;
}

/** A document's pages as pictures, with its text below them or in their place. */
function Pages({ run, name, children }: Named & { children: ComponentChildren }) {
  const pages = useDocument("pages", run, name, 0);
  const { pictures = [], note = pages ? "" : isExport ? "This export has only its text." : "Drawing its pages…" } =
    pages ?? {};
  return (
    <>
      <div class="pages">
        {pictures.map((picture, index) => (
          <img key={index} src={picture} alt={`Page ${index + 1}`} />
        ))}
      </div>
      {note && <Quiet>{note}</Quiet>}
      {pictures.length > 0 ? <Detail label="Its text">{children}</Detail> : children}
    </>
  );
}

function Content({ run, name }: Named) {
  const content = useDocument("file", run, name, 0);
  switch (content?.kind) {
    case undefined:
      return <Quiet>Loading…</Quiet>;
    case "none":
      return <Quiet>{content.reason}</Quiet>;
    case "text":
      return <pre dir="auto">{content.text}</pre>;
    case "image":
      return <img class="picture" src={content.picture} alt="A preview of the file" />;
    case "document": {
      const text = <Markdown blocks={content.blocks} />;
      return content.hasPages ? (
        <Pages run={run} name={name}>
          {text}
        </Pages>
      ) : (
        text
      );
    }
    case "markdown":
      return (
        <>
          <Markdown blocks={content.blocks} />
          <Detail label="Source">
            <pre dir="auto">{content.text}</pre>
          </Detail>
        </>
      );
  }
}

/** A changed file leads with its diff, unless it has none, as an image does. */
function Change({ run, file }: { run: string; file: FileBrief }) {
  const { path, before = "", after } = file;
  const diff = useDocument("diff", run, diffName(file), 0);
  if (!diff) return <Quiet>Loading…</Quiet>;
  return (
    <>
      {diff.lines.length > 0 && (
        <pre class="diff">
          {diff.lines.map((line, index) => (
            <span key={index} class={LOOK_OF_LINE[line.charAt(0)]}>{`${line}\n`}</span>
          ))}
        </pre>
      )}
      {diff.note && <Quiet>{diff.note}</Quiet>}
      {after && (
        <Detail label="After" open={diff.lines.length === 0}>
          <Content run={run} name={fileName(after, path)} />
        </Detail>
      )}
      <Detail label="Before">
        <Content run={run} name={fileName(before, path)} />
      </Detail>
    </>
  );
}

function Versions({ run, file }: { run: string; file: FileBrief }) {
  const { path, before, after } = file;
  if (before) return <Change run={run} file={file} />;
  return after ? <Content run={run} name={fileName(after, path)} /> : <Quiet>The run has saved no copy of this.</Quiet>;
}

export function FileBody({ run, file }: { run: string; file: FileBrief }) {
  if (!file.isUndone) return <Versions run={run} file={file} />;
  return (
    <>
      <Quiet>This is as it was before the run{file.before ? "" : ", which may mean that it is gone"}.</Quiet>
      <Detail label="What was discarded">
        <Versions run={run} file={file} />
      </Detail>
    </>
  );
}

export function FileFacts({ file: { lines, note, isUndone } }: { file: FileBrief }) {
  return <span class="aside">{[note, !isUndone && lines].filter(Boolean).join(", ")}</span>;
}

export function Files({ run, files }: { run: string; files: FileBrief[] }) {
  const { found, field } = useSearch("file", files, ({ path, note }) => `${path} ${note}`);
  const [first, more] = useFirst("files", found, FIRST_FILES);
  if (files.length === 0) return <Quiet>No file has been written.</Quiet>;
  return (
    <div class="rows">
      {field}
      {first.map((file) => (
        <Fold
          key={file.path}
          name={file.path}
          summary={
            <>
              <code class="name">{file.path}</code>
              <FileFacts file={file} />
            </>
          }
        >
          <FileBody run={run} file={file} />
        </Fold>
      ))}
      {more}
    </div>
  );
}
