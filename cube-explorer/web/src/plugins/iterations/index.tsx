import { act, Button, Empty, type Plugin, selection, type Tab } from "../../api";
import { BarPlot } from "./BarPlot";
import { HeatMap } from "./HeatMap";

function NoLoop() {
  const setLoop = () => {
    const row = selection("call").at(-1) ?? 0;
    void act("call", { do: "addStep", step: { step: "setLoop", row } });
  };
  return (
    <Empty title="No loop is set" action={<Button onClick={setLoop}>Set as loop</Button>}>
      In the call tree, select the call path whose children are the iterations.
    </Empty>
  );
}

function loopTab(id: string, title: string, Content: Tab["component"]): Tab {
  const component: Tab["component"] = (props) =>
    props.summary.loop ? <Content {...props} /> : <NoLoop />;
  return { id, title, place: "system", order: 20, component };
}

export default {
  name: "Iterations",
  help: "A heat map and a bar plot of the iterations of a loop.",
  setup(cube) {
    cube.addTab(loopTab("heatMap", "Heat map", HeatMap), loopTab("barPlot", "Bar plot", BarPlot));
  },
} satisfies Plugin;
