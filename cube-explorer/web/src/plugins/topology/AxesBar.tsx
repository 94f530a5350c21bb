import { NumberField, showMenu, useState } from "../../api";
import { type Arrangement, type Dimensions, moved, nameOf } from "./arrangement";
import "./topology.css";

interface AxesBarProps {
  dimensions: Dimensions;
  value: Arrangement;
  onChange: (value: Arrangement) => void;
}

const places = ["Across", "Down", "Planes", "Slice"];
const slice = 3;

/** Puts each dimension on an axis, or holds it at an index: by dragging, or through its menu. */
export function AxesBar({ dimensions, value, onChange }: AxesBarProps) {
  const [dragged, setDragged] = useState<number>();
  const held = [...dimensions.keys()].filter(
    (at) => dimensions[at]!.size > 1 && !value.axes.flat().includes(at),
  );

  const chip = (at: number, place: number) => {
    const [name, { size }] = [nameOf(dimensions, at), dimensions[at]!];
    const entries = places.map((title, to) => ({
      title,
      checked: to === place,
      run: () => onChange(moved(value, at, to)),
    }));
    return (
      <span key={at} class="inline">
        <button
          type="button"
          class="button"
          title={`${name}: drag it to another axis, or click`}
          draggable
          onDragStart={(event) => {
            event.dataTransfer?.setData("text/plain", name);
            setDragged(at);
          }}
          onDragEnd={() => setDragged(undefined)}
          onClick={(event) => showMenu(event, entries)}
        >
          <span class="clip">{name}</span>
          <span class="muted">({size})</span>
        </button>
        {place === slice && (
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
      </span>
    );
  };
  const drop = (event: DragEvent, place: number) => {
    event.preventDefault();
    if (dragged !== undefined) onChange(moved(value, dragged, place));
    setDragged(undefined);
  };

  return (
    <div class="topology-axes" data-dragging={dragged !== undefined}>
      {[...value.axes, held].map((members, place) => (
        <div
          key={place}
          role="group"
          aria-label={places[place]}
          onDragOver={(event) => event.preventDefault()}
          onDrop={(event) => drop(event, place)}
        >
          <span class="muted">{places[place]}</span>
          <div class="inline">{members.map((at) => chip(at, place))}</div>
        </div>
      ))}
    </div>
  );
}
