import type { ColorStop, Plugin } from "../../api";

function evenly(colors: string[]): ColorStop[] {
  return colors.map((color, at) => [at / (colors.length - 1), color]);
}

const listed = (colors: string) => evenly(colors.split(" "));

function sampled(channelsAt: (x: number) => number[]): ColorStop[] {
  const hex = (level: number) =>
    Math.round(255 * Math.max(0, Math.min(1, level)))
      .toString(16)
      .padStart(2, "0");
  return evenly(
    Array.from(
      { length: 33 },
      (_, at) =>
        `#${channelsAt(at / 32)
          .map(hex)
          .join("")}`,
    ),
  );
}

/** Green's cubehelix: the hue turns while the brightness rises evenly. */
function helix(brightness: number, turns: number, saturation: number): number[] {
  const amplitude = (saturation * brightness * (1 - brightness)) / 2;
  const [cos, sin] = [Math.cos(2 * Math.PI * turns), Math.sin(2 * Math.PI * turns)];
  return [-0.14861 * cos + 1.78277 * sin, -0.29227 * cos - 0.90649 * sin, 1.97294 * cos].map(
    (channel) => brightness + amplitude * channel,
  );
}

export default {
  name: "Colour maps",
  help: "Sequential, diverging, cubehelix and rainbow maps, and CubeGUI's own.",
  essential: true,
  setup(cube) {
    // The first of each kind is the default. Their brightness alone tells the size of a value.
    cube.addColorMap(
      {
        name: "Ember",
        stops: listed("#fcf0cf #f9c465 #ef8a3c #d04a3e #8a1f50"),
        darkStops: listed("#39304f #7d3a72 #c9505a #f28f3f #fbdc7a"),
      },
      {
        name: "Ocean",
        stops: listed("#e9f4e4 #9ed5c0 #46a8c2 #2a69b0 #1d2f78"),
        darkStops: listed("#232f52 #2a62a3 #3aa0ba #8fd3b6 #eef7cf"),
      },
      { name: "Cubehelix", stops: sampled((x) => helix(0.08 + 0.86 * x, 1 / 6 - 1.5 * x, 1.2)) },
      { name: "Even rainbow", stops: sampled((x) => helix(0.25 + 0.6 * x, 0.05 - 0.65 * x, 2)) },
      {
        name: "Classic",
        stops: [
          [0, "#0000ff"],
          [0.1, "#00ffff"],
          [0.2, "#00ff00"],
          [0.3, "#ffff00"],
          [1, "#ff0000"],
        ],
      },
      {
        name: "Blue to red",
        diverging: true,
        stops: listed("#1f55a8 #7fb0dd #f1efec #ee9a72 #b0242e"),
        darkStops: listed("#8cc4ff #3d72b4 #33363e #b8553f #ffa27d"),
      },
      {
        name: "Purple to orange",
        diverging: true,
        stops: listed("#522a86 #a99fd0 #f1efec #f6b25e #a8520a"),
      },
    );
  },
} satisfies Plugin;
