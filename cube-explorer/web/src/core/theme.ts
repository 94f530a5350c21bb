import { computed, signal } from "@preact/signals";
import { setting } from "./settings";

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkSystem.matches);
darkSystem.addEventListener("change", (event) => (systemIsDark.value = event.matches));

export const themeChoice = setting<"system" | "light" | "dark">("theme", "system");

export const theme = computed(() => {
  if (themeChoice.value !== "system") return themeChoice.value;
  return systemIsDark.value ? "dark" : "light";
});
