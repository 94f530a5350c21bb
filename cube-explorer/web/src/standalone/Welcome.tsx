import "./standalone.css";
import { Button } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { chosenFiles } from "./dropped";
import type { NamedFile } from "./worker";

export function Welcome({ onFiles }: { onFiles: (files: NamedFile[]) => void }) {
  const choose = (webkitdirectory: boolean) => {
    const input = document.createElement("input");
    Object.assign(input, { type: "file", multiple: true, webkitdirectory });
    input.onchange = () => onFiles(chosenFiles(input.files!));
    input.click();
  };
  return (
    <div class="state drop-zone">
      <Icon name="file" />
      <h3>Drop a Cube report here</h3>
      <div>
        A .cubex or .cube file, a zip file with one, a Pajé trace, or the folder of an OTF2 trace.
        It is read in this browser, and never leaves your machine.
      </div>
      <span class="inline">
        <Button kind="primary" onClick={() => choose(false)}>
          Choose files
        </Button>
        <Button onClick={() => choose(true)}>Choose a folder</Button>
      </span>
    </div>
  );
}
