import { InputError, isInputError, messageOf } from "../../core/errors.ts";

/** For `catch`. What is said of a model's files does not name it, and an experiment may have several. */
export function inTheNameOf(name: string): (error: unknown) => never {
  return (error) => {
    throw isInputError(error) ? new InputError(`The model ${name} cannot be used. ${messageOf(error)}`) : error;
  };
}

export function pointerError(file: string): InputError {
  return new InputError(`${file} is only a Git LFS pointer to the real file. Run "git lfs pull" in its folder.`);
}
