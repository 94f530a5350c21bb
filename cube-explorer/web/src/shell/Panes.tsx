import { Fragment } from "preact";
import { activeTab, closeSide, focusedPane, focusedPlace } from "../core/layout";
import { paneOrder, showTab, tabsIn } from "../core/layout";
import type { TabProps } from "../core/registry";
import { setting } from "../core/settings";
import { change, type Place, state } from "../core/state";
import { Button } from "../ui/controls";
import { Guard } from "./Guard";
import { TabStrip } from "./TabStrip";

export const placeNames = { metric: "Metric", call: "Call", system: "System", side: "Side" };
const shares = setting("paneShares", { metric: 28, call: 44, system: 30, side: 34 });
const narrowest = 160;

export function toggleMaximized(place: Place): void {
  change({ maximized: state.peek().maximized === place ? undefined : place });
}

function Splitter({ left, right }: { left: Place; right: Place }) {
  const moveTo = (splitter: Element, x: number) => {
    const from = splitter.previousElementSibling!.getBoundingClientRect().left;
    const width = splitter.nextElementSibling!.getBoundingClientRect().right - from;
    const both = shares.value[left] + shares.value[right];
    const share = (both * Math.max(narrowest, Math.min(x - from, width - narrowest))) / width;
    shares.value = { ...shares.value, [left]: share, [right]: both - share };
  };
  return (
    <div
      class="splitter"
      role="separator"
      aria-orientation="vertical"
      aria-label={`Width of the ${left} pane`}
      tabIndex={0}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget: bar, pointerId, clientX }) =>
        bar.hasPointerCapture(pointerId) && moveTo(bar, clientX)
      }
      onKeyDown={({ currentTarget: bar, key }) => {
        const step = { ArrowLeft: -24, ArrowRight: 24 }[key];
        if (step) moveTo(bar, bar.getBoundingClientRect().left + step);
      }}
    />
  );
}

function PaneView({ place, ...props }: TabProps & { place: Place }) {
  const tab = activeTab(place);
  const focus = () => {
    focusedPlace.value = place;
    if (place !== "side") focusedPane.value = place;
  };
  return (
    <section
      class="pane"
      aria-label={`${placeNames[place]} pane`}
      data-place={place}
      data-focused={focusedPlace.value === place}
      style={{ flexGrow: shares.value[place] }}
      onFocusIn={focus}
      onPointerDown={focus}
    >
      <header class="pane-head">
        <TabStrip
          tabs={tabsIn(place)}
          active={tab?.id}
          onShow={(id) => showTab(id, place === "side")}
        />
        <Button
          icon="maximize"
          title="Maximize (Z)"
          pressed={state.value.maximized === place}
          onClick={() => toggleMaximized(place)}
        />
        {place === "side" && (
          <Button icon="close" title="Close the side panel" onClick={closeSide} />
        )}
      </header>
      <div class="fill" role="tabpanel" aria-label={tab?.title} tabIndex={-1}>
        {tab && (
          <Guard key={tab.id}>
            <tab.component {...props} />
          </Guard>
        )}
      </div>
    </section>
  );
}

export function Panes(props: TabProps) {
  const all: Place[] = activeTab("side") ? [...paneOrder.value, "side"] : paneOrder.value;
  const maximized = all.filter((place) => place === state.value.maximized);
  const places = maximized.length > 0 ? maximized : all;
  return (
    <main class="panes">
      {places.map((place, at) => (
        <Fragment key={place}>
          {at > 0 && <Splitter left={places[at - 1]!} right={place} />}
          <PaneView place={place} {...props} />
        </Fragment>
      ))}
    </main>
  );
}
