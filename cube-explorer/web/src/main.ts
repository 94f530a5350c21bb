import { showInNotebook } from "./notebook/page";
import type { NotebookFrame } from "./notebook/widget";
import { showStandalone } from "./standalone";
import { start } from "./start";
import { httpTransport } from "./transport";

Object.assign(document.body.style, { height: "100dvh", margin: "0" });
const notebook = (frameElement as NotebookFrame | null)?.notebook;
if (notebook) await showInNotebook(notebook);
else if ("whole" in document.body.dataset) await showStandalone();
else await start({ home: "server", transport: httpTransport });
