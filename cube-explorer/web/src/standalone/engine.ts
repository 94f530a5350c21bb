import { oneAtATime, type Transport } from "../transport";
import type { NamedFile, WorkerCall, WorkerReply } from "./worker";
import EngineWorker from "./worker?worker&inline";

export interface Engine extends Transport {
  add(files: NamedFile[]): void;
}

const crashed = (cause: string) =>
  `The engine has stopped (${cause}), most likely for want of memory, of which a page has 4 GB ` +
  "at most. Open this report with cube view.";

export async function startEngine(wasm: Blob): Promise<Engine> {
  const worker = new EngineWorker();
  const call = (message: WorkerCall) => worker.postMessage(message);
  const lost = new Promise<WorkerReply>((resolve) => {
    worker.onerror = (event) => resolve({ crash: event.message });
  });
  call({ engine: await WebAssembly.compile(await wasm.arrayBuffer()) });
  const transport = oneAtATime(async (question) => {
    const replied = new Promise<WorkerReply>((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
    });
    call({ ask: question });
    const result = await Promise.race([replied, lost]);
    if ("crash" in result) throw new Error(crashed(result.crash));
    return result.reply;
  });
  return { ...transport, add: (files) => call({ add: files }) };
}
