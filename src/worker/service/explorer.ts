import type { QuestionPage, Selection } from "../../results/question-index.ts";
import { type Columns, type OpenQuestion, type Prompts, QuestionExplorer } from "../question-explorer.ts";
import type { ServiceContext } from "./context.ts";

function explorerOf({ state, store, engines, site }: ServiceContext): QuestionExplorer {
  return (state.explorer ??= new QuestionExplorer(store, engines, site));
}

export function page(context: ServiceContext, columns: Columns, selection: Selection): Promise<QuestionPage> {
  return explorerOf(context).page(columns, selection);
}

export function question(context: ServiceContext, columns: Columns, position: number): Promise<OpenQuestion> {
  return explorerOf(context).question(columns, position);
}

export function prompts(context: ServiceContext, columns: Columns, position: number, column: number): Promise<Prompts> {
  return explorerOf(context).prompts(columns, position, column);
}
