// Winnow as a library. It needs no browser and no GPU: the model is the caller's, or a server's.
export { exportRun } from "./exports/export-run.ts";
export type { Ask, Distribution, Generate, Showing, Writing } from "./core/ask.ts";
export { InputError, ItemError } from "./core/errors.ts";
export type { AskStep, Cost, GenerateStep, Item, Step } from "./core/item.ts";
export type * from "./core/model.ts";
export type { BlindQuestion, OptionId, Question } from "./core/question.ts";
export type { Random } from "./core/random.ts";
export type { AnswerCache } from "./runner/answer-cache.ts";
export type { Experiment } from "./experiment/schema.ts";
export { type Choice, choose, type ChooseOptions } from "./library/choose.ts";
export { connectServer, type ServerOptions } from "./library/connect-server.ts";
export { type ReadOptions, readQuestions } from "./library/read-questions.ts";
export type { MethodFile } from "./methods/method-file.ts";
export { type Decision, defineMethod, type Fitting, likeliest, type Method, type Tools } from "./methods/method.ts";
export { METHODS, registerMethod } from "./methods/registry.ts";
export { compareRuns, type RunComparison } from "./results/compare/compare-runs.ts";
export { evaluate, type Evaluation, type GivenQuestion } from "./session/evaluate.ts";
export { EXPORT_FORMATS, type ExportedFile, type ExportFormat, type ExportOptions } from "./exports/formats.ts";
export { applyGate, type Gate, type GateRule } from "./results/gate.ts";
export { listVerdicts, type Verdict } from "./results/list-verdicts.ts";
export { parseRunFile } from "./results/run-file/parse.ts";
export type { RunFile } from "./results/run-file/run-file.ts";
export { verifyRun } from "./results/verify/verify-run.ts";
/** For a method's settings. */
export { z } from "zod";
