import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export interface CallPath {
  name: string;
  file?: string;
  lines?: [number, number];
  /** By metric, the exclusive value on each location. A parent metric's includes its children's. */
  values?: Record<string, number[]>;
  children?: CallPath[];
}

export interface Metric {
  name: string;
  unit: string;
  integer?: boolean;
  children?: Metric[];
}

export interface Report {
  metrics: Metric[];
  calls: CallPath[];
  /** The number of threads of each process. The rows are cluster, node0, Rank N and Thread N. */
  threads: number[];
  /** The sizes of each Cartesian topology. The locations fill it, the last dimension fastest. */
  topologies?: number[][];
}

const escape = (text: string) => text.replace(/[<>&"]/g, (letter) => `&#${letter.charCodeAt(0)};`);
const times = (count: number, make: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => make(at)).join("");
const flatten = <T extends { children?: T[] }>(nodes: T[] = []): T[] =>
  nodes.flatMap((node) => [node, ...flatten(node.children)]);

function systemXml({ threads, topologies = [] }: Report): string {
  let locations = 0;
  const thread = (rank: number) =>
    `<thread Id="${locations++}"><name>Thread ${rank}</name><rank>${rank}</rank></thread>`;
  const processes = threads.map(
    (count, rank) =>
      `<process Id="${rank}"><name>Rank ${rank}</name><rank>${rank}</rank>${times(count, thread)}</process>`,
  );
  const carts = topologies.map((sizes) => {
    const stride = (dimension: number) => sizes.slice(dimension + 1).reduce((a, b) => a * b, 1);
    const place = (id: number) => sizes.map((size, at) => Math.floor(id / stride(at)) % size);
    const dimensions = sizes.map((size) => `<dim size="${size}" periodic="false"/>`).join("");
    const coordinates = times(
      locations,
      (id) => `<coord thrdId="${id}">${place(id).join(" ")}</coord>`,
    );
    return `<cart ndims="${sizes.length}">${dimensions}${coordinates}</cart>`;
  });
  return `<system><machine Id="0"><name>cluster</name><node Id="0"><name>node0</name>
    ${processes.join("")}</node></machine><topologies>${carts.join("")}</topologies></system>`;
}

/** Writes `NAME.cube` in the CUBE3 format, which is plain XML. Ids run in pre-order. */
export function writeReport(folder: string, name: string, report: Report): string {
  const [metrics, calls] = [flatten(report.metrics), flatten(report.calls)];
  const regions = [...new Map(calls.map((call) => [call.name, call])).values()];
  const metricXml = (metric: Metric): string => `<metric id="${metrics.indexOf(metric)}">
    <disp_name>${escape(metric.name)}</disp_name><uniq_name>${escape(metric.name)}</uniq_name>
    <dtype>${metric.integer ? "INTEGER" : "FLOAT"}</dtype><uom>${metric.unit}</uom>
    <url></url><descr></descr>${metric.children?.map(metricXml).join("") ?? ""}</metric>`;
  const regionXml = ({ name, file = "", lines = [-1, -1] }: CallPath, id: number) =>
    `<region id="${id}" mod="${escape(file)}" begin="${lines[0]}" end="${lines[1]}">
    <name>${escape(name)}</name><url></url><descr></descr></region>`;
  const callXml = (call: CallPath): string => `<cnode id="${calls.indexOf(call)}"
    calleeId="${regions.findIndex((region) => region.name === call.name)}">
    ${call.children?.map(callXml).join("") ?? ""}</cnode>`;
  const matrixXml = (metric: Metric, metricId: number) => {
    const rows = calls.flatMap(({ values }, id) =>
      values?.[metric.name]
        ? [`<row cnodeId="${id}">${values[metric.name]!.join("\n")}</row>`]
        : [],
    );
    return `<matrix metricId="${metricId}">${rows.join("")}</matrix>`;
  };
  const path = join(folder, `${name}.cube`);
  writeFileSync(
    path,
    `<?xml version="1.0" encoding="UTF-8"?><cube version="3.0">
    <metrics>${report.metrics.map(metricXml).join("")}</metrics>
    <program>${regions.map(regionXml).join("")}${report.calls.map(callXml).join("")}</program>
    ${systemXml(report)}<severity>${metrics.map(matrixXml).join("")}</severity></cube>`,
  );
  return path;
}

/**
 * The call paths are `main(solve(send), send)` and `idle`. Their exclusive `time` is 1, 2, 4, 8 and
 * 16 times `factor` on location 0, ten times that on 1 and a hundred times on 2. Locations 0 and 1
 * form rank 0. The child metric `mpi` is a quarter of `time`. `visits` is 1 to 5 everywhere.
 */
export function sample(factor = 1): Report {
  const call = (name: string, id: number, children?: CallPath[]): CallPath => {
    const time = [1, 10, 100].map((weight) => weight * factor * 2 ** id);
    const values = { time, mpi: time.map((value) => value / 4), visits: time.map(() => id + 1) };
    return { name, values, children };
  };
  return {
    metrics: [
      { name: "time", unit: "sec", children: [{ name: "mpi", unit: "sec" }] },
      { name: "visits", unit: "occ", integer: true },
    ],
    calls: [
      call("main", 0, [call("solve", 1, [call("send", 2)]), call("send", 3)]),
      call("idle", 4),
    ],
    threads: [2, 1],
  };
}

export const repository = resolve(import.meta.dirname, "../../..");
const beside = join(repository, "../shared/corpus");
const corpusFolder = process.env.CUBE_CORPUS ?? (existsSync(beside) ? beside : null);

/** The folder of real reports, or null if this machine has no corpus. An incomplete one fails. */
export const corpus = corpusFolder === null ? null : join(corpusFolder, "reports");
