import { InputError } from "../../core/errors.ts";

/** For `catch`. Errors about a model's files do not name the model, and an experiment may have several. */
export function withModelName(name: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof InputError ? error.withPrefix(`The model ${name} cannot be used. `) : error;
  };
}

export function lfsPointerError(file: string): InputError {
  return new InputError(`${file} is only a Git LFS pointer to the real file. Run "git lfs pull" in its folder.`);
}
