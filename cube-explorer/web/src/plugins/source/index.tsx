import "./source.css";
import { Await, Button, Empty, setting, showPrompt, Toolbar, useAnswer } from "../../api";
import { colorOf, formatNumber, useLayoutEffect, useMemo, useRef, useState } from "../../api";
import type { Plugin, Source, TabProps } from "../../api";

/** From a file's name in reports to where the user found it. */
const relocations = setting<[string, string][]>("sourceRelocations", []);
const placeOf = (file?: string) => new Map(relocations.value).get(file ?? "");
const lineHeight = 18;

function relocate(file: string): void {
  showPrompt({
    title: "Where is this file now?",
    submit: "Open",
    fields: { Path: placeOf(file) ?? file },
    onSubmit(path) {
      const others = relocations.value.filter(([name]) => name !== file);
      relocations.value = path ? [...others, [file, path]] : others;
    },
  });
}

/** Each region's inclusive value, beside its first line. Of several there, the largest is shown. */
function Values({ source: { regions, scale }, lines }: { source: Source; lines: number }) {
  const ascending = regions.toSorted((a, b) => Math.abs(a.value ?? 0) - Math.abs(b.value ?? 0));
  const byLine = new Map(
    ascending.filter(({ line }) => line <= lines).map((region) => [region.line, region]),
  );
  const style = { integer: scale.isInteger, unit: scale.unit, among: scale.max };
  const shown = [...byLine.values()].map((region) => ({
    ...region,
    text: formatNumber(region.value, style),
  }));
  if (shown.length === 0) return null;
  return (
    <aside
      aria-label="Inclusive values"
      style={{ "--letters": Math.max(...shown.map(({ text }) => text.length)) }}
    >
      {shown.map(({ label, line, value, text }) => (
        <span
          key={line}
          class="number"
          title={`${label}, inclusive`}
          style={{ top: `${(line - 1) * lineHeight}px` }}
        >
          {text}
          <i class="swatch" style={{ background: colorOf(value, scale) }} />
        </span>
      ))}
    </aside>
  );
}

function Listing({ source, text }: { source: Source; text: string }) {
  const { file, firstLine, lastLine } = source;
  const scroller = useRef<HTMLDivElement>(null);
  const lines = useMemo(() => text.replace(/\r?\n$/, "").split(/\r?\n/), [text]);
  const [search, setSearch] = useState({ text: "", step: 0 });
  const wanted = search.text.toLowerCase();
  const matches = wanted
    ? lines.flatMap((line, at) => (line.toLowerCase().includes(wanted) ? at + 1 : []))
    : [];
  const match = matches.at(search.step % matches.length);
  const target = match ?? firstLine ?? 1;
  useLayoutEffect(
    () => void (scroller.current!.scrollTop = (target - 4) * lineHeight),
    [target, text],
  );
  const band = (kind: string, from: number, to: number) => (
    <div
      class={kind}
      style={{
        top: `${(from - 1) * lineHeight}px`,
        height: `${(Math.min(to, lines.length) - from + 1) * lineHeight}px`,
      }}
    />
  );
  return (
    <>
      <Toolbar>
        <span class="clip spacer" title={file}>
          {file.split("/").at(-1)}
          {firstLine !== null && `:${firstLine}`}
        </span>
        {wanted && <span class="muted">{matches.length} found</span>}
        <input
          aria-label="Search the source"
          placeholder="Search"
          size={10}
          value={search.text}
          onInput={(event) => setSearch({ text: event.currentTarget.value, step: 0 })}
          onKeyDown={({ key, shiftKey }) =>
            key === "Enter" && setSearch({ ...search, step: search.step + (shiftKey ? -1 : 1) })
          }
        />
        <Button icon="folder" title="Use another file" onClick={() => relocate(file)} />
      </Toolbar>
      <div ref={scroller} class="scroll" tabIndex={0}>
        <div class="source" style={{ "--line": `${lineHeight}px` }}>
          {firstLine !== null &&
            firstLine <= lines.length &&
            band("region", firstLine, Math.max(firstLine, lastLine ?? 0))}
          {match !== undefined && band("match", match, match)}
          <Values source={source} lines={lines.length} />
          <pre class="gutter" aria-hidden>
            {lines.map((_, at) => at + 1).join("\n")}
          </pre>
          <pre>{lines.join("\n")}</pre>
        </div>
      </div>
    </>
  );
}

function SourceTab({ view }: TabProps) {
  const named = useAnswer("source", { view });
  const path = placeOf(named.value?.file);
  const moved = useAnswer("source", path === undefined ? null : { view, path });
  return (
    <Await value={path === undefined ? named : moved}>
      {(source) => {
        if (source.text !== null) return <Listing source={source} text={source.text} />;
        if (!source.file)
          return <Empty title="No source">The report names no file for the selected region.</Empty>;
        const action = <Button onClick={() => relocate(source.file)}>Locate the file…</Button>;
        return (
          <Empty title="The file is not at hand" action={action}>
            {path ?? source.file} is missing, or outside the folders that cube view was started on.
            Name its folder with --source.
          </Empty>
        );
      }}
    </Await>
  );
}

export default {
  name: "Source",
  help: "The source code of the selected region.",
  setup(cube) {
    cube.addTab({ id: "source", title: "Source", place: "side", order: 11, component: SourceTab });
    cube.addCommand({
      menu: "tree",
      order: 1,
      title: "Source",
      keys: "o",
      when: ({ tree }) => cube.paneOf(tree) === "call",
      run: ({ tree, row }) => cube.showTabFor("source", tree, row),
    });
  },
} satisfies Plugin;
