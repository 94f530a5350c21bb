import "./configuration.css";
import { Await, Empty, TextField, Toolbar, useAnswer, useState } from "../../api";
import type { Answer, Plugin, TabProps } from "../../api";
import { helpFor } from "./help";

type Variable = Answer<"configuration">["variables"][number];

function Variables({ variables }: { variables: Variable[] }) {
  return (
    <ul class="scroll variables" aria-label="Score-P configuration">
      {variables.map(({ name, value }, at) => (
        <li key={at}>
          <code>
            {name}=<strong>{value}</strong>
          </code>
          <div class="muted">{helpFor(name)}</div>
        </li>
      ))}
    </ul>
  );
}

function Configuration({ view: { report } }: TabProps) {
  const [search, setSearch] = useState("");
  const matches = ({ name, value }: Variable) =>
    `${name} ${value} ${helpFor(name)}`.toLowerCase().includes(search.toLowerCase());
  return (
    <div class="fill">
      <Toolbar>
        <TextField
          label="Search"
          hideLabel
          placeholder="Search"
          value={search}
          onChange={setSearch}
        />
      </Toolbar>
      <Await value={useAnswer("configuration", { report })}>
        {({ variables }) =>
          variables.some(matches) ? (
            <Variables variables={variables.filter(matches)} />
          ) : (
            <Empty title="No such variable">
              <code>scorep-info config-vars --full</code> lists all that your Score-P knows.
            </Empty>
          )
        }
      </Await>
    </div>
  );
}

export default {
  name: "Score-P configuration",
  help: "Lists the settings of the measurement, from the scorep.cfg beside the report.",
  setup(cube) {
    cube.addTab({
      id: "configuration",
      title: "Score-P",
      place: "side",
      order: 80,
      when: ({ hasConfiguration }) => hasConfiguration,
      component: Configuration,
    });
  },
} satisfies Plugin;
