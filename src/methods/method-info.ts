import type { Method } from "./method.ts";
import { type Field, fieldsOf } from "./setting-fields.ts";

type Declared =
  "name" | "title" | "summary" | "needs" | "keepsOptions" | "openEnded" | "examples" | "baselines" | "inherits";

/** What parsing and display know of a method. It is plain JSON, so reading it runs none of the method's code. */
export interface MethodInfo extends Pick<Method, Declared> {
  builtIn: boolean;
  fields: Field[];
  /** With its default settings, the method is fitted on the questions that it then scores. */
  fitsOnScored: boolean;
  secondMarkTitle?: string;
}

export function describeMethod(method: Method, builtIn: boolean): MethodInfo {
  const { name, title, summary, needs, keepsOptions, openEnded, examples, baselines, inherits } = method;
  const fields = fieldsOf(method);
  const defaults = Object.fromEntries(fields.map(({ key, initial }) => [key, initial]));
  return {
    ...{ name, title, summary, needs, keepsOptions, openEnded, examples, baselines, inherits, builtIn, fields },
    fitsOnScored: method.fitting?.on(defaults) === "scored",
    secondMarkTitle: method.secondMark?.title,
  };
}
