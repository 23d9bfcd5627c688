import { type FileBrief, fileName } from "../documents.ts";
import { Detail, Fold, Markdown, Quiet } from "./parts.tsx";
import { useDocument } from "./source.ts";

function Content({ run, name }: { run: string; name: string }) {
  const content = useDocument("file", run, name, 0);
  if (!content) return <Quiet>Loading…</Quiet>;
  if (content.kind === "none") return <Quiet>{content.reason}</Quiet>;
  if (content.kind === "text") return <pre dir="auto">{content.text}</pre>;
  return (
    <>
      <Markdown blocks={content.blocks} />
      <Detail label="Source">
        <pre dir="auto">{content.text}</pre>
      </Detail>
    </>
  );
}

export function Files({ run, files }: { run: string; files: FileBrief[] }) {
  if (files.length === 0) return <Quiet>No file has been written.</Quiet>;
  return (
    <div class="rows">
      {files.map(({ path, note, before, after }) => (
        <Fold
          key={path}
          summary={
            <>
              <code class="name">{path}</code>
              <span class="aside">{note}</span>
            </>
          }
        >
          {after && <Content run={run} name={fileName(after, path)} />}
          {!after && (
            <Quiet>The run has saved no copy of this file. If a command wrote it, it is in the workspace.</Quiet>
          )}
          {before && (
            <Detail label="Before this run">
              <Content run={run} name={fileName(before, path)} />
            </Detail>
          )}
        </Fold>
      ))}
    </div>
  );
}
