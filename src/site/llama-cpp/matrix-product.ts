// A matrix product for llama.cpp's WebAssembly build, as WebAssembly text. llama.cpp's own takes one dot product at a time,
// and has SIMD only for 32-bit floats. This one converts four rows of weights to floats, and multiplies them by two tokens at once.
import { GGMLQuantizationType } from "@huggingface/gguf";
import { times } from "../../core/lists.ts";

/** Byte offsets in C's `ggml_tensor`, by the type of a pointer. `sizes`, `strides` and `inputs` are its `ne`, `nb` and `src`. */
const TENSOR = {
  i32: { pointerBytes: 4, sizes: 8, strides: 40, inputs: 128, data: 176 },
  i64: { pointerBytes: 8, sizes: 16, strides: 48, inputs: 152, data: 248 },
};
/** A tile's sums must fit in the processor's 16 vector registers, with its operands. */
const [ROWS, TOKENS] = [4, 2];
/** Floats of each row that one turn of the inner loop reads. */
const STEP = 16;
/** The converted rows go on the stack, which has 5 MB. */
const LONGEST_ROW = 2 ** 16;

export interface Build {
  pointer: keyof typeof TENSOR;
  /** Each function's index, by its name in lower case. */
  functions: ReadonlyMap<string, number>;
  /** The index of llama.cpp's own product, which gets the shapes and formats that this one does not take. */
  original: number;
}

/** One function, with the signature of `ggml_compute_forward_mul_mat`. Every thread calls it, and computes a share of the rows. */
export function matrixProduct({ pointer: p, functions, original }: Build): string {
  const layout = TENSOR[p];
  const get = (name: string | number): string =>
    typeof name === "number" ? `(${p}.const ${name})` : name.startsWith("$") ? `(local.get ${name})` : name;
  const op = (name: string) => (left: string, right: string | number) => `(${p}.${name} ${get(left)} ${get(right)})`;
  const [add, mul, div, rem, below] = [op("add"), op("mul"), op("div_u"), op("rem_u"), op("lt_u")];
  const set = (name: string, value: string | number): string => `(local.set ${name} ${get(value)})`;
  const field = (tensor: string, offset: number): string => `(${p}.load offset=${offset} ${get(tensor)})`;
  const size = (tensor: string, axis: number): string => field(tensor, layout.sizes + 8 * axis);
  const stride = (tensor: string, axis: number): string => field(tensor, layout.strides + layout.pointerBytes * axis);
  const address = (tensor: string, row: string, matrix: string): string =>
    add(field(tensor, layout.data), add(mul(row, stride(tensor, 1)), mul(matrix, stride(tensor, 2))));
  const widen = (value: string): string => (p === "i64" ? `(i64.extend_i32_u ${value})` : value);
  const each = (count: number, write: (index: number) => string): string => times(count, write).join("\n");
  const repeat = (counter: string, from: string | number, end: string, step: number, body: string): string => `
    ${set(counter, from)}
    (if ${below(counter, end)} (then (loop ${body} ${set(counter, add(counter, step))} (br_if 0 ${below(counter, end)}))))`;
  function call(name: string, ...values: string[]): string {
    if (!functions.has(name)) throw new Error(`llama.cpp's WebAssembly has no function ${name}.`);
    return `(call ${functions.get(name)} ${values.map(get).join(" ")})`;
  }

  const formats = Object.entries(GGMLQuantizationType).flatMap(([format, id]) => {
    const name = { F16: "ggml_fp16_to_fp32_row", BF16: "ggml_bf16_to_fp32_row" }[format] ?? `dequantize_row_${format}`;
    const converter = name.toLowerCase();
    return functions.has(converter) ? [{ converter, isUsed: `(i32.eq (local.get $format) (i32.const ${id}))` }] : [];
  });
  const requirements = [
    formats.reduce((others, { isUsed }) => `(i32.or ${others} ${isUsed})`, "(i32.eqz (local.get $format))"),
    // Format 0 is F32.
    "(i32.eqz (i32.load (local.get $tokens)))",
    op("eq")(stride("$tokens", 0), 4),
    op("eq")(size("$tokens", 3), 1),
    op("eq")(rem(size("$weights", 0), STEP), 0),
    op("eq")(rem(size("$weights", 1), ROWS), 0),
    below(size("$weights", 0), LONGEST_ROW),
  ];

  // Attention has a matrix for each head, and several heads may share their keys.
  const weightMatrix = div("$matrix", div(size("$tokens", 2), size("$weights", 2)));
  function loadRow(row: number): string {
    const converted = add("$scratch", mul("$rowBytes", row));
    const convert = ({ converter, isUsed }: (typeof formats)[number]): string =>
      `(if ${isUsed} (then ${call(converter, `$w${row}`, converted, `(i64.load offset=${layout.sizes} (local.get $weights))`)}))`;
    return `${set(`$w${row}`, address("$weights", add("$row", row), weightMatrix))}
      (if (local.get $format) (then ${formats.map(convert).join("\n")} ${set(`$w${row}`, converted)}))`;
  }

  // A tile that passes the last token repeats it.
  const tokenAt = (token: number): string =>
    `(select ${add("$token", token)} ${get("$token")} ${below(add("$token", token), size("$tokens", 1))})`;
  const vectorAt = (start: string, part: number): string => `(v128.load offset=${16 * part} ${add(start, "$byte")})`;
  const accumulate = (sum: string, token: number): string =>
    set(sum, `(f32x4.add ${get(sum)} (f32x4.mul (local.get $weight) (local.get $value${token})))`);
  const multiply = (part: number): string => `
    ${each(TOKENS, (token) => set(`$value${token}`, vectorAt(`$x${token}`, part)))}
    ${each(ROWS, (row) => set("$weight", vectorAt(`$w${row}`, part)) + each(TOKENS, (token) => accumulate(`$sum${row}${token}`, token)))}`;
  const lane = (sum: string, index: number): string => `(f32x4.extract_lane ${index} ${get(sum)})`;
  const total = (sum: string): string =>
    `(f32.add (f32.add ${lane(sum, 0)} ${lane(sum, 1)}) (f32.add ${lane(sum, 2)} ${lane(sum, 3)}))`;
  const store = (token: number): string => `
    ${set("$output", add(address("$result", tokenAt(token), "$matrix"), mul("$row", 4)))}
    ${each(ROWS, (row) => `(f32.store offset=${4 * row} (local.get $output) ${total(`$sum${row}${token}`)})`)}`;

  const sums = times(ROWS, (row) => times(TOKENS, (token) => `$sum${row}${token}`)).flat();
  const tile = `
    ${each(TOKENS, (token) => set(`$x${token}`, address("$tokens", tokenAt(token), "$matrix")))}
    ${sums.map((sum) => set(sum, "(v128.const i64x2 0 0)")).join("\n")}
    ${repeat("$byte", 0, "$rowBytes", 4 * STEP, each(STEP / 4, multiply))}
    ${each(TOKENS, store)}`;
  const rows = `
    ${set("$matrix", div(mul("$group", ROWS), size("$weights", 1)))}
    ${set("$row", rem(mul("$group", ROWS), size("$weights", 1)))}
    ${each(ROWS, loadRow)}
    ${repeat("$token", 0, size("$tokens", 1), TOKENS, tile)}`;

  // `ggml_compute_params` starts with this thread's index, and the number of threads.
  const [thread, threads] = [widen("(i32.load (local.get $params))"), widen("(i32.load offset=4 (local.get $params))")];
  const firstGroup = (index: string): string =>
    div(mul(mul(div(size("$weights", 1), ROWS), size("$tokens", 2)), index), threads);
  const pointers = [
    ..."$weights $tokens $rowBytes $stack $scratch $group $end $matrix $row $token $byte $output".split(" "),
    ...times(ROWS, (row) => `$w${row}`),
    ...times(TOKENS, (token) => `$x${token}`),
  ];
  const vectors = ["$weight", ...sums, ...times(TOKENS, (token) => `$value${token}`)];
  return `(func (param $params ${p}) (param $result ${p}) (local $format i32)
    ${pointers.map((name) => `(local ${name} ${p})`).join(" ")}
    ${vectors.map((name) => `(local ${name} v128)`).join(" ")}
    ${set("$weights", field("$result", layout.inputs))}
    ${set("$tokens", field("$result", layout.inputs + layout.pointerBytes))}
    ${set("$format", "(i32.load (local.get $weights))")}
    (if (i32.eqz ${requirements.reduce((others, next) => `(i32.and ${others} ${next})`)})
      (then (call ${original} (local.get $params) (local.get $result)) (return)))
    ${set("$rowBytes", mul(size("$weights", 0), 4))}
    ${set("$stack", call("emscripten_stack_get_current"))}
    ${set("$scratch", call("_emscripten_stack_alloc", mul("$rowBytes", ROWS)))}
    ${set("$end", firstGroup(add(thread, 1)))}
    ${repeat("$group", firstGroup(thread), "$end", 1, rows)}
    ${call("_emscripten_stack_restore", "$stack")})`;
}
