// An example plugin. Try it with: cube view --plugin slowest-locations.js REPORT

/** @type {import("../src/api").Plugin} */
export default {
  name: "Slowest locations",
  version: "1.0",
  help: "Lists the locations with the largest values, and flags MPI and OpenMP calls.",
  setup(cube) {
    const { h } = cube;
    const count = cube.shared("slowest.count", 10);

    /** @param {import("../src/api").TabProps} props */
    function Slowest({ view }) {
      const { value, error } = cube.useAnswer("locations", { view, bins: 4096 });
      if (error) return h(cube.Failure, { title: "No values" }, error);
      if (!value) return h(cube.Loading, { title: "Sorting" });
      const bins = value.bins.toSorted((a, b) => (b.max ?? 0) - (a.max ?? 0)).slice(0, count.value);
      const buttons = bins.map((bin) =>
        h(
          cube.Button,
          { onClick: () => cube.select("system", [bin.row]) },
          `${bin.label}: ${cube.formatValue(bin.max, value.scale)}`,
        ),
      );
      return h("div", { class: "scroll padded stack" }, buttons);
    }

    cube.addTab({ id: "slowest", title: "Slowest", place: "side", component: Slowest });
    cube.addCommand({
      menu: "view",
      title: "List only the slowest location",
      checked: () => count.value === 1,
      run: () => (count.value = count.value === 1 ? 10 : 1),
    });
    cube.addValueRenderer((row, tree, text) =>
      tree === "system" && row.colour === 1 ? h("b", null, text) : null,
    );
    cube.addFooterItem(({ tree, rows }) => tree === "system" && `Rows: ${rows.total}`);
    cube.addMarker((row, tree) =>
      tree === "call" && /^(MPI_|!\$omp)/.test(row.label)
        ? { badge: "parallel", color: "var(--series-2)" }
        : null,
    );
  },
};
