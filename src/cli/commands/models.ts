import { Command } from "commander";
import { allModels } from "../../engines/catalogue/catalogue.ts";
import { alignColumns } from "../output/format-results.ts";

export function modelsCommand(): Command {
  return new Command("models")
    .description("list the models that Winnow knows by name, with the GPU memory that they need where it is known")
    .action(async () => {
      const rows = (await allModels()).map(({ name, memoryMB }) => [
        name,
        memoryMB === null ? "" : `${Math.round(memoryMB).toLocaleString("en-US")} MB`,
      ]);
      console.log(alignColumns([["Model", "GPU memory"], ...rows]).join("\n"));
    });
}
