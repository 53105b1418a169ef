import { Command } from "commander";
import { version } from "../../../package.json";
import { InputError, messageOf } from "../../core/errors.ts";
import type { Question } from "../../core/question.ts";
import { type Experiment, parseExperiment } from "../../experiment/schema.ts";
import { findOrInstallBrowser } from "../browser/find-or-install.ts";
import { detectMachine } from "../browser/gpu-flags.ts";
import { type HeadlessPage, openHeadless } from "../browser/headless.ts";
import { profileFolder } from "../browser/profile.ts";
import { locateModels } from "../inputs/locate-models.ts";
import { diagnoseAdapter, diagnoseSelfCheck, type Finding, formatFinding } from "../output/doctor-findings.ts";
import { createProgressPrinter } from "../output/progress-printer.ts";

/** The self-check runs when a model loads, and a model loads only for a question. */
const QUESTION: Question = {
  id: "doctor",
  stem: "Which of these is a fruit?",
  options: ["apple", "hammer"],
  gold: 0,
  subject: null,
};

interface DoctorFlags {
  model: string;
  profile?: string;
}

export function doctorCommand(page: string): Command {
  return new Command("doctor")
    .description("check the browser and its GPU, and that a model computes correctly there")
    .option("--model <id|url|folder>", "the model to check with, which is downloaded if need be", "practice")
    .option("--profile <folder>", "the folder in which the command stores models, answers and runs")
    .action((flags: DoctorFlags) => doctor(page, flags));
}

async function doctor(page: string, flags: DoctorFlags): Promise<void> {
  const { experiment, customModels } = await locateModels(parseExperiment({ models: [flags.model] }), ".");
  const printer = createProgressPrinter();
  const failures: string[] = [];
  function report(finding: Finding): void {
    printer.end();
    console.log(formatFinding(finding));
    if (finding.level === "failed") failures.push(finding.subject.toLowerCase());
  }

  const runtime = `Node.js ${process.version} on ${process.platform} ${process.arch}`;
  report({ subject: "Winnow", level: "ok", text: `${version}, with ${runtime}` });
  let subject = "Browser";
  let headless: HeadlessPage | undefined;
  try {
    const [program, profile] = [await findOrInstallBrowser(), profileFolder(flags)];
    headless = await openHeadless({
      page,
      profile,
      customModels,
      // The practice model loads at once. Any other model may take minutes.
      onProgress: (progress) =>
        flags.model !== "practice" && !progress.lines && progress.stage !== "asking" && printer.print(progress),
    });
    const { browser, gpu, problem } = await headless.probe();
    const browserName = /(?:Edg|Chrome)\/\d+(?!.*Edg)/.exec(browser)?.[0].replace("/", " ") ?? browser;
    report({ subject, level: "ok", text: `${browserName}, at ${program}` });
    report({ subject: "Profile", level: "ok", text: profile });
    diagnoseAdapter(gpu, problem, detectMachine()).forEach(report);
    subject = "Self-check";
    if (gpu) report(await runSelfCheck(headless, experiment));
  } catch (error) {
    if (subject !== "Browser" && error instanceof InputError) throw error;
    report({ subject, level: "failed", text: messageOf(error) });
  } finally {
    await headless?.close();
  }
  if (failures.length > 0) throw new Error(`The ${failures.join(" and the ")} failed.`);
}

async function runSelfCheck(headless: HeadlessPage, { models }: Experiment): Promise<Finding> {
  const experiment = { models, methods: ["standard"] };
  const { environment, error } = await headless.run(experiment, [], { singleQuestion: QUESTION });
  const [loaded] = environment.models;
  if (error || !loaded) throw new Error(error ?? "The model did not load.");
  return diagnoseSelfCheck(loaded);
}
