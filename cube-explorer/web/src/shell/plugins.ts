import * as api from "../api";
import { notify } from "../core/notices";
import { withPlace } from "../core/pending";
import { setting } from "../core/settings";

const builtIn = import.meta.glob<api.Plugin>("../plugins/*/index.{ts,tsx}", {
  eager: true,
  import: "default",
});

export const plugins: api.Plugin[] = [];
export const disabledPlugins = setting<string[]>("disabledPlugins", []);

function install(plugin: api.Plugin): void {
  if (typeof plugin?.setup !== "function") throw new Error("its default export has no setup()");
  plugins.push(plugin);
  if (plugin.essential || !disabledPlugins.value.includes(plugin.name)) plugin.setup(api);
}

export function loadBuiltInPlugins(): void {
  Object.values(builtIn).forEach(install);
}

/** Sets up the user's plugins. One that fails does not stop the others. */
export async function loadPlugins(urls: string[]): Promise<void> {
  for (const url of urls) {
    try {
      install((await import(/* @vite-ignore */ new URL(url, document.baseURI).href)).default);
    } catch (error) {
      notify(`The plugin ${url} failed: ${withPlace(error)}`, "error");
    }
  }
}
