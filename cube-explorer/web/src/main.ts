import { start } from "./start";
import { httpTransport } from "./transport";

Object.assign(document.body.style, { height: "100dvh", margin: "0" });
await start(document.body, httpTransport(), { ownsPage: true });
