import "./advisor.css";
import { Await, Facts, formatNumber, SaveTableButton, Select, shared } from "../../api";
import { Toolbar, useAnswer } from "../../api";
import type { Answer, Figure, Plugin, PopModel, TabProps } from "../../api";
import { help } from "./help";

const models: { value: PopModel; label: string }[] = [
  { value: "mpi", label: "MPI only" },
  { value: "multiplicative", label: "Hybrid, multiplicative" },
  { value: "additive", label: "Hybrid, additive" },
  { value: "bsc", label: "Hybrid, BSC" },
];
const chosenModel = shared<PopModel | null>("popModel", null);

const tones: Record<NonNullable<Figure["rating"]>, string> = {
  excellent: "good",
  "very good": "good",
  good: "good",
  fair: "warning",
  poor: "danger",
  "very poor": "danger",
};

function Efficiency({ figure: { key, name, depth, value, need, rating } }: { figure: Figure }) {
  return (
    <details class="efficiency">
      <summary aria-label={name}>
        <span style={{ paddingLeft: `${depth * 10}px` }}>{name}</span>
        {value === null ? (
          <span class="muted need">{need}</span>
        ) : (
          <>
            <span class="number">{formatNumber(value)}</span>
            <span class="gauge">
              <span
                style={{
                  width: `${100 * Math.max(0, Math.min(value, 1))}%`,
                  background: `var(--${tones[rating ?? "good"]})`,
                }}
              />
            </span>
            <span class="muted rating">{rating}</span>
          </>
        )}
      </summary>
      <p class="muted">{help[key]}</p>
    </details>
  );
}

function cellsOf({ subject, efficiencies, quantities }: Answer<"advisor">) {
  const line = ({ name, value, rating, need }: Figure) => [name, value, rating ?? need, subject];
  return [
    ["Figure", "Value", "Remark", "Call paths"],
    ...[...efficiencies, ...quantities].map(line),
  ];
}

function Advisor({ view }: TabProps) {
  const advice = useAnswer("advisor", { view, model: chosenModel.value ?? undefined });
  const { value } = advice;
  const model = chosenModel.value ?? value?.model ?? "mpi";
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
        {({ subject, efficiencies, quantities }) => (
          <div class="scroll stack padded">
            <b class="subject">{subject}</b>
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
              click a figure for its meaning. Start-up is the time in MPI_Init and MPI_Finalize,
              which is no part of the runtime or of an efficiency.
              {view.other && " Scaling is strong scaling against run B."}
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
      when: ({ tree }) => cube.paneOf(tree) === "call",
      run: ({ tree, row }) => cube.showTabFor("advisor", tree, row),
    });
  },
} satisfies Plugin;
