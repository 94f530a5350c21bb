import type { Signal } from "@preact/signals";
import { chosenMap, colorSettings, curves } from "../core/colors";
import { detailPrecision, type Precision, treePrecision } from "../core/format";
import { colorMaps } from "../core/registry";
import { themeChoice } from "../core/theme";
import { Button, Checkbox, NumberField, Select } from "../ui/controls";
import { ColorBar } from "../ui/Legend";
import { ColorStops } from "./ColorStops";
import { disabledPlugins, plugins } from "./plugins";

const optionsOf = <T extends string>(names: T[]) =>
  names.map((name) => ({ value: name, label: name }));

function PrecisionFields({ title, precision }: { title: string; precision: Signal<Precision> }) {
  const set = (patch: Partial<Precision>) => (precision.value = { ...precision.value, ...patch });
  const field = (
    label: string,
    key: Exclude<keyof Precision, "scaleUnits">,
    min: number,
    max: number,
  ) => (
    <NumberField
      label={label}
      min={min}
      max={max}
      value={precision.value[key]}
      onChange={(value) => set({ [key]: Math.round(value) })}
    />
  );
  return (
    <section class="stack" aria-label={title}>
      <h3>{title}</h3>
      <div class="form">
        {field("Decimals", "decimals", 0, 15)}
        {field("Exponent from 10^x", "exponentAbove", 1, 20)}
        {field("Zero below 10^-x", "zeroBelow", 1, 300)}
      </div>
      <Checkbox
        label="Scale bytes and counts"
        value={precision.value.scaleUnits}
        onChange={(scaleUnits) => set({ scaleUnits })}
      />
    </section>
  );
}

export function NumberSettings() {
  return (
    <div class="padded halves">
      <PrecisionFields title="In trees" precision={treePrecision} />
      <PrecisionFields title="In footers and plots" precision={detailPrecision} />
    </div>
  );
}

export function ColorSettings() {
  const colors = colorSettings.value;
  const set = (patch: Partial<typeof colors>) => (colorSettings.value = { ...colors, ...patch });
  const mapField = (label: string, key: "map" | "divergingMap") => {
    const diverging = key === "divergingMap";
    const maps = colorMaps.value.filter((map) => Boolean(map.diverging) === diverging);
    return (
      <>
        <Select
          label={label}
          options={optionsOf(maps.map((map) => map.name))}
          value={chosenMap(diverging).name}
          onChange={(name) => set({ [key]: name })}
        />
        <span />
        {diverging ? <ColorBar diverging /> : <ColorStops />}
      </>
    );
  };
  return (
    <div class="padded form">
      <Select
        label="Theme"
        options={optionsOf<typeof themeChoice.value>(["system", "light", "dark"])}
        value={themeChoice.value}
        onChange={(choice) => (themeChoice.value = choice)}
      />
      {mapField("Colour map", "map")}
      {mapField("With negative values", "divergingMap")}
      <Select
        label="Curve"
        options={optionsOf(Object.keys(curves) as (keyof typeof curves)[])}
        value={colors.curve}
        onChange={(curve) => set({ curve })}
      />
      <NumberField
        label="Blank below (%)"
        min={0}
        max={100}
        value={colors.blankBelow}
        onChange={(blankBelow) => set({ blankBelow })}
      />
    </div>
  );
}

export function PluginSettings() {
  const disabled = disabledPlugins.value;
  const enable = (name: string, on: boolean) =>
    (disabledPlugins.value = on ? disabled.filter((other) => other !== name) : [...disabled, name]);
  return (
    <div class="scroll padded stack">
      <div class="form">
        {plugins
          .filter((plugin) => !plugin.essential)
          .flatMap(({ name, version, help }) => [
            <Checkbox
              key={name}
              label={`${name} ${version ?? ""}`}
              value={!disabled.includes(name)}
              onChange={(on) => enable(name, on)}
            />,
            <span key={`${name} help`} class="muted">
              {help}
            </span>,
          ])}
      </div>
      <footer class="inline">
        <Button kind="primary" onClick={() => location.reload()}>
          Reload to apply
        </Button>
      </footer>
    </div>
  );
}
