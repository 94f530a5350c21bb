import { Empty, Select, selection, updateView, type View } from "../../api";
import { counted, optionsOf } from "./text";

type Choice = "all" | "visited" | "rows" | "selected";

/** Chooses the locations that statistics are made of. */
export function SubsetSelect({ view: { subset = "all" } }: { view: View }) {
  const options = optionsOf<Choice>({
    all: "All locations",
    visited: "Visited locations",
    ...(Array.isArray(subset) && { rows: counted(subset.length, "system row") }),
    selected: "Those selected now",
  });
  return (
    <Select<Choice>
      label="Locations"
      hideLabel
      value={Array.isArray(subset) ? "rows" : subset}
      options={options}
      onChange={(choice) =>
        choice !== "rows" &&
        updateView({ subset: choice === "selected" ? selection("system") : choice })
      }
    />
  );
}

export function NoLocations() {
  return <Empty title="No values">No location of this subset has a value here.</Empty>;
}
