import "./info.css";
import {
  Await,
  Facts,
  type Plugin,
  type TabProps,
  type Tree,
  useAnswer,
  type View,
} from "../../api";

const kinds = {
  metric: "Metric",
  call: "Call path",
  flat: "Region",
  task: "Task",
  system: "System resource",
};

function Section({ view, tree }: { view: View; tree: Tree }) {
  const info = useAnswer("info", { view, tree });
  return (
    <section class="info stack padded" aria-label={kinds[tree]}>
      <Await value={info}>
        {({ title, fields, links }) => (
          <>
            <header>
              <p class="muted">{kinds[tree]}</p>
              <h3>{title}</h3>
            </header>
            <Facts facts={fields.map(([name, text]) => [name, text.trim()])} />
            {links
              .filter((link) => /^(https?:\/|manuals)\//i.test(link))
              .map((link) => (
                <a
                  key={link}
                  class="clip"
                  href={link}
                  title={link}
                  target="_blank"
                  rel="noreferrer"
                >
                  {link}
                </a>
              ))}
          </>
        )}
      </Await>
    </section>
  );
}

function Info({ view }: TabProps) {
  const trees: Tree[] = ["metric", view.callTab ?? "call", "system"];
  return (
    <div class="scroll">
      {trees.map((tree) => (
        <Section key={tree} view={view} tree={tree} />
      ))}
    </div>
  );
}

export default {
  name: "Info",
  help: "What the report says about the selected metric, call path and system resource.",
  setup(cube) {
    cube.addTab({ id: "info", title: "Info", place: "side", order: 10, component: Info });
    cube.addCommand({
      menu: "tree",
      order: 0,
      title: "Info",
      keys: "i",
      run: ({ tree, row }) => cube.showTabFor("info", tree, row),
    });
  },
} satisfies Plugin;
