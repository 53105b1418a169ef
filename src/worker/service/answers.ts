import type { ServiceContext } from "./context.ts";

export function count({ store }: ServiceContext): Promise<number> {
  return store.answers.count();
}

export function clear({ store }: ServiceContext): Promise<void> {
  return store.answers.clear();
}
