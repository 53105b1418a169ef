import { join } from "node:path";
import envPaths from "env-paths";

/** The folder that `--profile` names, or the default in the user's cache folder. */
export function profileFolder({ profile }: { profile?: string }): string {
  return profile ?? join(envPaths("winnow", { suffix: "" }).cache, "profile");
}
