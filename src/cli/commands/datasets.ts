import { Command } from "commander";
import { describeCatalogueSet, CATALOGUE } from "../../datasets/sources/catalogue.ts";

export function datasetsCommand(): Command {
  return new Command("datasets").description("list the sets that Winnow knows by name").action(() => {
    for (const set of CATALOGUE) {
      const subjects = set.configs ? ` One subject is ${set.name}:${set.configs.at(1) ?? ""}.` : "";
      console.log(`${set.name}\n  ${set.title}. ${describeCatalogueSet(set)}${subjects}`);
    }
  });
}
