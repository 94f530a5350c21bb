import { type MetricDefinition, refreshSettings, setting, type Summary } from "../../api";

function ratio(
  name: string,
  displayName: string,
  unit: string,
  above: string,
  below: string,
): MetricDefinition {
  return {
    kind: "postderived",
    name,
    displayName,
    unit,
    main: `metric::${above}() / metric::${below}()`,
  };
}

const builtIn = [
  ratio("time_per_visit", "Time per visit", "sec", "time", "visits"),
  ratio("send_rate", "Bytes sent per second", "bytes/sec", "bytes_sent", "time"),
  ratio("instructions_per_cycle", "Instructions per cycle", "", "PAPI_TOT_INS", "PAPI_TOT_CYC"),
  ratio("flop_rate", "Floating-point operations per second", "1/sec", "PAPI_FP_OPS", "time"),
];

const own = setting<MetricDefinition[]>("metricCollection", []);

export const isKept = (name: string) => own.value.some((metric) => metric.name === name);

export function collection(): MetricDefinition[] {
  return [...own.value, ...builtIn.filter(({ name }) => !isKept(name))];
}

export async function setKept(metric: MetricDefinition, keep: boolean): Promise<void> {
  if (!keep && !isKept(metric.name)) return;
  await refreshSettings();
  own.value = [...own.value.filter(({ name }) => name !== metric.name), ...(keep ? [metric] : [])];
}

/** The collection's definitions that a metric needs and the report lacks, each before its users. */
export function missingDefinitions(metric: MetricDefinition, summary: Summary): MetricDefinition[] {
  const seen = new Set([metric.name, ...summary.metrics.map(({ name }) => name)]);
  const needs = ({ main, init, plus, minus, aggregate }: MetricDefinition): MetricDefinition[] =>
    [...[main, init, plus, minus, aggregate].join(" ").matchAll(/::([\w=]+)\s*\(/g)].flatMap(
      ([, name]) => {
        const found = collection().find((known) => known.name === name);
        if (!found || seen.has(found.name)) return [];
        seen.add(found.name);
        return [...needs(found), found];
      },
    );
  return needs(metric);
}
