// The build replaces this module with the list itself, so that naming the models does not load all of WebLLM.
import { type ModelRecord, ModelType, prebuiltAppConfig } from "@mlc-ai/web-llm";

export const TEXT_MODELS: ModelRecord[] = prebuiltAppConfig.model_list.filter(
  ({ model_type = ModelType.LLM }) => model_type === ModelType.LLM,
);
