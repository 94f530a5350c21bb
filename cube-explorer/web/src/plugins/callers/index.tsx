import { type Answer, Await, Empty, formatNumber, formatValue, type Link } from "../../api";
import { type Plugin, select, Table, type TabProps, Toolbar, useAnswer } from "../../api";
import { type Band, Bands } from "../plotting/Bands";
import { showTabFor } from "../../api";
import type { Description } from "../plotting/scene";
import { percent } from "../plotting/text";
import { spansOf } from "./sandwich";

const colors = { Caller: "series-2", Region: "series-1", Callee: "series-3" };

type Related = Link & { role: "Caller" | "Callee" };

interface ViewProps {
  data: Answer<"callers">;
  links: Related[];
  onPick: (link: Link) => void;
}

const shareOf = ({ value }: Link, { inclusive }: Answer<"callers">) =>
  value !== null && inclusive ? value / inclusive : null;

/** The region in the middle, its callers above and its callees below. */
function Sandwich({ data, links, onPick }: ViewProps) {
  const { scale, label, inclusive, exclusive } = data;
  const spans = [...spansOf(data.callers, inclusive), ...spansOf(data.callees, inclusive)];
  const shown = links
    .map((link, at) => ({ ...link, ...spans[at]! }))
    .filter(({ width }) => width > 1e-4);
  const above = Math.max(0, ...shown.map(({ role, depth }) => (role === "Caller" ? depth + 1 : 0)));
  const bands: Band[] = [
    {
      label,
      value: inclusive,
      depth: above,
      start: 0,
      width: 1,
      color: colors.Region,
      selected: true,
    },
    ...shown.map((link) => ({
      ...link,
      depth: link.role === "Caller" ? above - link.depth - 1 : above + link.depth + 1,
      color: colors[link.role],
    })),
  ];
  const describe = (item: number): Description => {
    const link = shown[item - 1];
    const facts: Description["facts"] = link
      ? [
          [
            link.role === "Caller" ? "Through this caller" : "In this callee",
            formatValue(link.value, scale),
          ],
          ["Share", percent(shareOf(link, data))],
        ]
      : [
          ["Inclusive", formatValue(inclusive, scale)],
          ["Exclusive", formatValue(exclusive, scale)],
        ];
    return { title: bands[item]!.label, facts };
  };
  return (
    <Bands
      name="Callers and callees"
      caption={scale.subject}
      subject={label}
      hint="Callers are above, callees below. Click one to go there."
      bands={bands}
      entry={0}
      isInteger={scale.isInteger}
      describe={describe}
      onPick={(item) => item > 0 && onPick(shown[item - 1]!)}
    />
  );
}

function Nearest({ data, links, onPick }: ViewProps) {
  const style = { integer: data.scale.isInteger, unit: data.scale.unit };
  return (
    <div class="plot-details">
      <Table
        name="Direct callers and callees"
        rows={links.filter((link) => link.depth === 0)}
        onSelect={onPick}
        columns={[
          {
            title: "Role",
            value: (link) => link.role,
            render: (link) => <span class="muted number">{link.role}</span>,
          },
          {
            title: "Region",
            value: (link) => link.label,
            render: (link) => (
              <div class="clip" title={link.label}>
                {link.label}
              </div>
            ),
          },
          {
            title: "Value",
            numeric: true,
            value: (link) => link.value,
            render: (link) => formatNumber(link.value, style),
          },
          {
            title: "Share",
            numeric: true,
            value: (link) => shareOf(link, data),
            render: (link) => percent(shareOf(link, data)),
          },
        ]}
      />
    </div>
  );
}

function CallersTab({ view }: TabProps) {
  const answer = useAnswer("callers", { view });
  const onPick = (link: Link) =>
    view.callTab === "flat" ? select("flat", [link.row]) : showTabFor("call", "call", link.callRow);
  const content = (data: Answer<"callers">) => {
    const links = [
      ...data.callers.map((link): Related => ({ ...link, role: "Caller" })),
      ...data.callees.map((link): Related => ({ ...link, role: "Callee" })),
    ];
    const props = { data, links, onPick };
    return (
      <>
        <Toolbar>
          <h3 class="clip spacer" title={data.label}>
            {data.label}
          </h3>
          <span class="muted number">{formatValue(data.inclusive, data.scale)}</span>
        </Toolbar>
        {data.inclusive ? (
          <Sandwich {...props} />
        ) : (
          <Empty title="Nothing to show">
            The selected metric is zero or undefined in this region.
          </Empty>
        )}
        {links.length > 0 && <Nearest {...props} />}
      </>
    );
  };
  return <Await value={answer}>{content}</Await>;
}

export default {
  name: "Callers",
  help: "Who calls the selected region, and what it calls, over all its call paths.",
  setup(cube) {
    cube.addTab({
      id: "callers",
      title: "Callers",
      place: "side",
      order: 15,
      component: CallersTab,
    });
    cube.addCommand({
      title: "Callers and callees",
      menu: "tree",
      order: 2,
      when: ({ tree }) => cube.paneOf(tree) === "call",
      run: async ({ tree, row }) => (await select(tree, [row])) && cube.showTab("callers"),
    });
  },
} satisfies Plugin;
