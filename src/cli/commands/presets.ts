import { Command } from "commander";
import { groupBy } from "../../core/lists.ts";
import { PRESETS } from "../../presets/registry.ts";

export function presetsCommand(): Command {
  return new Command("presets").description('list the experiments that "run --preset" knows').action(() => {
    const width = Math.max(...PRESETS.map(({ name }) => name.length));
    const line = (name: string, text: string): string => `  ${name.padEnd(width)}   ${text}`;
    const groups = [...groupBy(PRESETS, ({ group }) => group)].map(([group, presets]) =>
      [group, ...presets.map(({ name, summary }) => line(name, summary))].join("\n"),
    );
    console.log(groups.join("\n\n"));
  });
}
