import { fileURLToPath } from "node:url";
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { InputError, messageOf } from "../core/errors.ts";
import { cleanCommand } from "./commands/clean.ts";
import { compareCommand } from "./commands/compare.ts";
import { dataCommand } from "./commands/data.ts";
import { datasetsCommand } from "./commands/datasets.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { exportCommand } from "./commands/export.ts";
import { modelsCommand } from "./commands/models.ts";
import { predictCommand } from "./commands/predict.ts";
import { presetsCommand } from "./commands/presets.ts";
import { runCommand } from "./commands/run.ts";
import { serveCommand } from "./commands/serve.ts";
import { verifyCommand } from "./commands/verify.ts";
import { readClassesFlag } from "./flags/data-flags.ts";
import { escapeOutput } from "./output/terminal.ts";

const EXIT_FAILED = 1;
const EXIT_BAD_INPUT = 2;

/** The page is built into a folder beside the command's. */
const page = fileURLToPath(new URL(/* @vite-ignore */ "../page/", import.meta.url));

const program = new Command("winnow")
  .description("Compare ways of asking a language model multiple-choice questions.")
  .version(version)
  .hook("preAction", (_, command) => readClassesFlag(command))
  .exitOverride();
const serve = serveCommand(page);
for (const command of [
  serve,
  runCommand(page),
  predictCommand(page),
  dataCommand(page),
  verifyCommand(),
  compareCommand(),
  exportCommand(page),
  doctorCommand(page),
  modelsCommand(),
  datasetsCommand(),
  presetsCommand(),
  cleanCommand(page),
]) {
  program.addCommand(command.copyInheritedSettings(program));
}

for (const stream of [process.stdout, process.stderr]) {
  escapeOutput(stream);
  // A closed pipe (`| head`) or terminal must not stop the run before it writes its file.
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
  });
}

try {
  // `serve` is the default only if no command is named. Commander's `isDefault` would also take a mistyped command.
  const args = process.argv.slice(2);
  const hasNoCommand = args[0]?.startsWith("--port") ?? true;
  await program.parseAsync(hasNoCommand ? [serve.name(), ...args] : args, { from: "user" });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
  } else {
    console.error(`winnow: ${messageOf(error)}`);
    process.exitCode = error instanceof InputError ? EXIT_BAD_INPUT : EXIT_FAILED;
  }
}
