import { anchorsOf, chosenMap, movedAnchors } from "../core/colors";
import { Button } from "../ui/controls";
import { ColorBar } from "../ui/Legend";

/** The colour map, with a handle for each of its stops. */
export function ColorStops() {
  const map = chosenMap(false);
  const { [map.name]: moved, ...others } = movedAnchors.value;
  const anchors = moved ?? anchorsOf(map);
  const move = (at: number, input: HTMLInputElement) => {
    // A stop cannot pass its neighbours.
    const to = Math.max(anchors[at - 1] ?? 0, Math.min(input.valueAsNumber, anchors[at + 1] ?? 1));
    input.valueAsNumber = to;
    movedAnchors.value = { ...others, [map.name]: anchors.with(at, to) };
  };
  return (
    <div class="inline">
      <div class="color-stops spacer">
        <ColorBar diverging={false} />
        {anchors.map((anchor, at) => (
          <input
            key={at}
            type="range"
            aria-label={`Colour stop ${at + 1}`}
            min={0}
            max={1}
            step={0.01}
            value={anchor}
            onInput={(event) => move(at, event.currentTarget)}
          />
        ))}
      </div>
      <Button kind="quiet" disabled={!moved} onClick={() => (movedAnchors.value = others)}>
        Reset
      </Button>
    </div>
  );
}
