import { Canvas, colorAt, Empty, formatNumber, type Point, type Surface, Table } from "../../api";
import type { TableColumn, TraceStatistics } from "../../api";
import { label } from "../plotting/paint";
import { counted } from "../plotting/text";

type Messages = TraceStatistics["messages"];
type Pair = Messages["pairs"][number];

/** More senders and receivers than these would get less than a pixel each. */
const mostEnds = 128;
const margin = 20;

const bytesText = (bytes: number) => `${formatNumber(bytes, { integer: true })} bytes`;

function Matrix({ ends, pairs, bytes }: Messages) {
  const weight = (pair: Pair) => (bytes > 0 ? pair.bytes : pair.count);
  const most = Math.max(...pairs.map(weight));
  const cellOf = ({ width, height }: { width: number; height: number }) =>
    [(width - margin - 8) / ends.length, (height - margin - 4) / ends.length] as const;
  const draw = (context: CanvasRenderingContext2D, surface: Surface) => {
    const [[across, down], color] = [cellOf(surface), surface.token("text-muted")];
    const gap = Math.min(across, down) > 6 ? 1 : 0;
    context.fillStyle = surface.token("bg-bar");
    context.fillRect(margin, margin, across * ends.length, down * ends.length);
    for (const pair of pairs) {
      context.fillStyle = colorAt(0.15 + (0.85 * weight(pair)) / most, false, false);
      context.fillRect(
        margin + pair.to * across,
        margin + pair.from * down,
        across - gap,
        down - gap,
      );
    }
    label(
      context,
      `Receiver →   (colour: ${bytes > 0 ? "bytes" : "count"})`,
      [margin, margin / 2],
      { color },
    );
    context.rotate(-Math.PI / 2);
    label(context, "← Sender", [-margin, margin / 2], { color, align: "right" });
  };
  const tooltip = (point: Point) => {
    const [across, down] = cellOf(point);
    const [to, from] = [(point.x - margin) / across, (point.y - margin) / down].map(Math.floor);
    const pair = pairs.find((it) => it.from === from && it.to === to);
    return (
      pair &&
      `${ends[pair.from]} → ${ends[pair.to]}\n${counted(pair.count, "message")}, ${bytesText(pair.bytes)}`
    );
  };
  return (
    <div class="timeline-matrix">
      <Canvas name="Messages by sender and receiver" draw={draw} tooltip={tooltip} />
    </div>
  );
}

export function MessageStatistics({ messages }: { messages: Messages }) {
  const { count, bytes, ends, pairs, pairsLeftOut } = messages;
  if (count === 0)
    return <Empty title="No messages">None that is shown begins in this time.</Empty>;
  const end = (title: string, side: "from" | "to"): TableColumn<Pair> => ({
    title,
    value: (pair) => ends[pair[side]]!,
    render: (pair) => (
      <span class="clip" title={ends[pair[side]]}>
        {ends[pair[side]]}
      </span>
    ),
  });
  const columns: TableColumn<Pair>[] = [
    end("From", "from"),
    end("To", "to"),
    { title: "Count", numeric: true, value: (pair) => pair.count },
    { title: "Bytes", numeric: true, value: (pair) => pair.bytes },
  ];
  return (
    <div class="scroll timeline-messages">
      <p class="timeline-note">
        {counted(count, "message")}
        {bytes > 0 && `, ${bytesText(bytes)}`}
        {pairsLeftOut > 0 && `; ${counted(pairsLeftOut, "smaller pair")} not listed`}
      </p>
      {ends.length <= mostEnds && <Matrix {...messages} />}
      <Table name="Messages" columns={bytes > 0 ? columns : columns.slice(0, -1)} rows={pairs} />
    </div>
  );
}
