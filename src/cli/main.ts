import { fileURLToPath } from "node:url";
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { isInputError, messageOf } from "../core/errors.ts";
import { cleanCommand } from "./commands/clean.ts";
import { compareCommand } from "./commands/compare.ts";
import { dataCommand } from "./commands/data.ts";
import { datasetsCommand } from "./commands/datasets.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { exportCommand } from "./commands/export.ts";
import { modelsCommand } from "./commands/models.ts";
import { presetsCommand } from "./commands/presets.ts";
import { runCommand } from "./commands/run.ts";
import { serveCommand } from "./commands/serve.ts";
import { verifyCommand } from "./commands/verify.ts";
import { escapeOutput } from "./output/terminal.ts";

const FAILED = 1;
const BAD_INPUT = 2;

/** The built page lies beside the built command. */
const page = fileURLToPath(new URL(/* @vite-ignore */ "../page/", import.meta.url));

const program = new Command("winnow")
  .description("Compare ways of asking a language model multiple-choice questions.")
  .version(version)
  .exitOverride();
const serve = serveCommand(page);
for (const command of [
  serve,
  runCommand(page),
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
  // A reader such as `head` has seen enough, or the terminal has closed. Neither should cost the run its file.
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
  });
}

try {
  // Serving is the default only where no command is named, so that a mistyped one is reported as such.
  const given = process.argv.slice(2);
  const unnamed = given[0]?.startsWith("--port") ?? true;
  await program.parseAsync(unnamed ? [serve.name(), ...given] : given, { from: "user" });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else {
    console.error(`winnow: ${messageOf(error)}`);
    process.exitCode = isInputError(error) ? BAD_INPUT : FAILED;
  }
}
