import "./advisor.css";
import { Await, Facts, formatNumber, SaveTableButton, Select, shared } from "../../api";
import { Toolbar, useAnswer } from "../../api";
import type { Answer, Figure, Plugin, Protocol, TabProps } from "../../api";
import { help } from "./help";

type Model = Protocol["advisor"]["question"]["model"];

const models: { value: Model; label: string }[] = [
  { value: "mpi", label: "MPI only" },
  { value: "multiplicative", label: "Hybrid, multiplicative" },
  { value: "additive", label: "Hybrid, additive" },
  { value: "bsc", label: "Hybrid, BSC" },
];
const chosenModel = shared<Model | null>("popModel", null);

/** POP holds an efficiency below 0.8 to deserve attention. */
const colorOf = (value: number) =>
  `var(--${value >= 0.8 ? "good" : value >= 0.6 ? "warning" : "danger"})`;

function Efficiency({ figure: { key, name, depth, value, need, rating } }: { figure: Figure }) {
  return (
    <details class="efficiency">
      <summary aria-label={name}>
        <span class="clip" title={name} style={{ paddingLeft: `${depth * 12}px` }}>
          {name}
        </span>
        {value === null ? (
          <span class="muted need">{need}</span>
        ) : (
          <>
            <span class="number">{formatNumber(value)}</span>
            <span class="gauge">
              <span
                style={{
                  width: `${100 * Math.max(0, Math.min(value, 1))}%`,
                  background: colorOf(value),
                }}
              />
            </span>
            <span class="muted">{rating}</span>
          </>
        )}
      </summary>
      <p class="muted">{help[key]}</p>
    </details>
  );
}

function cellsOf({ efficiencies, quantities }: Answer<"advisor">) {
  const line = ({ name, value, rating, need }: Figure) => [name, value, rating ?? need];
  return [["Figure", "Value", "Remark"], ...[...efficiencies, ...quantities].map(line)];
}

function Advisor({ view: { report, other, call }, summary }: TabProps) {
  const model =
    chosenModel.value ?? (summary.locations > summary.processes ? "multiplicative" : "mpi");
  const advice = useAnswer("advisor", { view: { report, other, call }, model });
  const { value } = advice;
  return (
    <div class="fill">
      <Toolbar>
        <Select
          label="Model"
          options={models}
          value={model}
          onChange={(next) => (chosenModel.value = next)}
        />
        <span class="spacer" />
        {value && <SaveTableButton name="POP efficiencies" cells={() => cellsOf(value)} />}
      </Toolbar>
      <Await value={advice}>
        {({ efficiencies, quantities }) => (
          <div class="scroll stack padded">
            <div>
              {efficiencies.map((figure) => (
                <Efficiency key={figure.key} figure={figure} />
              ))}
            </div>
            <Facts
              facts={quantities.map(({ name, value, need }) => [
                name,
                need ? (
                  <span class="muted">{need}</span>
                ) : (
                  formatNumber(value, { integer: true, detailed: true })
                ),
              ])}
            />
            <p class="muted">
              For the selected call paths and all that they call. Below 0.8 deserves attention;
              click a figure for its meaning.
              {other && " Scaling is strong scaling against run B."}
              {(model === "multiplicative" || model === "additive") &&
                " A process's time in parallel regions includes its threads' waiting."}
            </p>
          </div>
        )}
      </Await>
    </div>
  );
}

export default {
  name: "Advisor",
  help: "Rates the selected call paths by the POP efficiencies.",
  setup(cube) {
    cube.addTab({ id: "advisor", title: "Advisor", place: "side", order: 60, component: Advisor });
    cube.addCommand({
      menu: "tree",
      order: 42,
      title: "Rate its efficiency",
      when: ({ tree }) => tree === "call",
      run: ({ row }) => cube.showTabFor("advisor", "call", row),
    });
  },
} satisfies Plugin;
