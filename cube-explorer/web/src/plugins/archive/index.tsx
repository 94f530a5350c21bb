import "./archive.css";
import { computed, effect, FileBrowser, type Folder, openReport, type Plugin } from "../../api";
import { attempt, Button, type FileEntry, served, setting, shared, summary, view } from "../../api";
import { showTrace } from "../timeline/state";
import { Scaling, studyScaling } from "./Scaling";

const recent = setting<string[]>("recentReports", []);
/** It is part of the address, so that Back leads to the folder before. */
const place = shared<Folder[]>("archive.folders", []);

const isServed = (path: string) =>
  served.value.entries.some((entry) => `${path}/`.startsWith(`${entry.path}/`));
const open = (path: string) => openReport({ paths: [path] });
const openPath = computed(() =>
  summary.value && !view.value?.report.operation ? view.value?.report.paths[0] : undefined,
);

const offerScaling = (entries: FileEntry[]) =>
  entries.filter(({ isTrace }) => !isTrace).length > 1 && (
    <Button
      title="Compares the sizes of the listed runs"
      onClick={() => attempt(() => studyScaling(entries))}
    >
      Scaling study
    </Button>
  );

export default {
  name: "Archive",
  help: "Lists the reports in the folders that are served.",
  essential: true,
  setup(cube) {
    cube.addScreen({
      id: "archive",
      title: "Open a report",
      order: 0,
      component: () => (
        <div class="archive fill">
          <FileBrowser
            key={served.value.entries.length}
            place={place}
            actions={offerScaling}
            onPick={open}
            onPickTrace={showTrace}
          />
        </div>
      ),
    });
    cube.addScreen({ id: "scaling", title: "Scaling study", order: 8, component: Scaling });
    effect(() => {
      const path = openPath.value;
      if (path) recent.value = [...new Set([path, ...recent.peek()])].slice(0, 5);
    });
    cube.addGlobalCommand(() =>
      recent.value.filter(isServed).map((path) => ({
        menu: "report",
        order: 1,
        submenu: "Recent",
        title: path,
        run: () => open(path),
      })),
    );
  },
} satisfies Plugin;
