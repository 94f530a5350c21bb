import { NumberField, Select } from "../../api";
import { type Arrangement, type Dimensions, moved, nameOf } from "./arrangement";
import "./topology.css";

interface AxesBarProps {
  dimensions: Dimensions;
  value: Arrangement;
  onChange: (value: Arrangement) => void;
}

const options = [
  ...["Across", "Down", "Planes"].map((label, value) => ({ value, label })),
  { value: -1, label: "Slice" },
];

/** Puts each dimension on an axis, or holds it at an index. */
export function AxesBar({ dimensions, value, onChange }: AxesBarProps) {
  return (
    <div class="topology-axes">
      {dimensions.map(({ size }, at) => {
        if (size === 1 && dimensions.length > 2) return null;
        const name = nameOf(dimensions, at);
        const axis = value.axes.findIndex((shown) => shown.includes(at));
        return (
          <div key={at} class="inline">
            <span class="clip" title={name}>
              {name}
            </span>
            <span class="muted spacer">({size})</span>
            <Select
              label={`Axis of ${name}`}
              hideLabel
              value={axis}
              options={options}
              onChange={(to) => onChange(moved(value, at, to))}
            />
            {axis < 0 && (
              <NumberField
                label={`Index in ${name}`}
                hideLabel
                min={0}
                max={size - 1}
                value={value.fixed[at]!}
                onChange={(index) =>
                  onChange({ ...value, fixed: value.fixed.with(at, Math.round(index)) })
                }
              />
            )}
          </div>
        );
      })}
    </div>
  );
}
