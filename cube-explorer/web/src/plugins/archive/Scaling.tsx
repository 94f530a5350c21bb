import { ask, Await, Button, Checkbox, download, Empty, shared, showScreen } from "../../api";
import { type FileEntry, Toolbar, useAnswer } from "../../api";

const studied = shared<string[]>("scaling.runs", []);
const isWeak = shared("scaling.weak", false);

/** Shows the scaling study of the reports that some files and folders stand for. */
export async function studyScaling(entries: FileEntry[]): Promise<void> {
  const paths = entries.filter(({ isTrace }) => !isTrace).map(({ path }) => path);
  studied.value = (await ask("runs", { paths })).reports;
  showScreen("scaling");
}

export function Scaling() {
  const paths = studied.value;
  const study = useAnswer("scaling", paths.length > 0 ? { paths, weak: isWeak.value } : null);
  if (paths.length === 0)
    return (
      <Empty
        title="No runs are chosen"
        action={<Button onClick={() => showScreen("archive")}>Open a folder</Button>}
      >
        In a folder with runs of several sizes, press the button Scaling study.
      </Empty>
    );
  const page = study.value?.page;
  return (
    <div class="fill">
      <Toolbar>
        <Checkbox
          label="The problem grows with the size"
          value={isWeak.value}
          onChange={(on) => (isWeak.value = on)}
        />
        <span class="spacer" />
        {page && <Button onClick={() => download("scaling.html", page)}>Save as a page</Button>}
      </Toolbar>
      <Await value={study}>
        {(answer) => (
          <iframe class="scaling-page" title="Scaling study" sandbox="" srcdoc={answer.page} />
        )}
      </Await>
    </div>
  );
}
