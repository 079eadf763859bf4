import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { isError } from "../base/errors.ts";

interface TensorInfo {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const TYPES: Record<string, [bytes: number, decode: (buffer: ArrayBuffer) => Float32Array]> = {
  F64: [8, (buffer) => new Float32Array(new Float64Array(buffer))],
  F32: [4, (buffer) => new Float32Array(buffer)],
  F16: [2, (buffer) => new Float32Array(new Float16Array(buffer))],
  BF16: [
    2,
    (buffer) => new Float32Array(Uint32Array.from(new Uint16Array(buffer), (bits) => bits << 16).buffer),
  ],
  I64: [8, (buffer) => Float32Array.from(new BigInt64Array(buffer), Number)],
  I32: [4, (buffer) => new Float32Array(new Int32Array(buffer))],
  I8: [1, (buffer) => new Float32Array(new Int8Array(buffer))],
};

/** A `.safetensors` file, read a piece at a time: a static model's table can be 500 MB. */
export class Safetensors {
  readonly #path: string;
  readonly #file: number;
  readonly #tensors: Record<string, TensorInfo>;
  readonly #start: number;

  constructor(path: string) {
    this.#path = path;
    this.#file = openSync(path, "r");
    try {
      const { size } = fstatSync(this.#file);
      this.#start = 8 + Number(new BigUint64Array(this.#bytes(0, 8))[0]);
      if (this.#start > size) throw new RangeError();
      const { __metadata__, ...tensors } = JSON.parse(
        Buffer.from(this.#bytes(8, this.#start - 8)).toString(),
      );
      this.#tensors = tensors;
      if (Object.values(this.#tensors).some((tensor) => this.#start + tensor.data_offsets[1] > size))
        throw new RangeError();
    } catch (error) {
      this.close();
      // A header that is no JSON, or not of the right shape.
      throw isError(error, [SyntaxError, RangeError, TypeError]) ? this.#damaged() : error;
    }
  }

  has(name: string): boolean {
    return name in this.#tensors;
  }

  shape(name: string): number[] {
    return this.#tensor(name).shape;
  }

  /** `count` values from `first` on; by default all. */
  read(name: string, first = 0, count = this.shape(name).reduce((a, b) => a * b, 1)): Float32Array {
    const { dtype, data_offsets } = this.#tensor(name);
    const type = TYPES[dtype];
    if (!type) throw new Error(`${this.#path} holds ${dtype} values; save it as float32, float16 or int8`);
    const [bytes, decode] = type;
    if ((first + count) * bytes > data_offsets[1] - data_offsets[0])
      throw new Error(
        `${this.#path} has fewer rows than the tokenizer has tokens; use the files of one model`,
      );
    return decode(this.#bytes(this.#start + data_offsets[0] + first * bytes, count * bytes));
  }

  close(): void {
    closeSync(this.#file);
  }

  #tensor(name: string): TensorInfo {
    const tensor = this.#tensors[name];
    if (!tensor) throw new Error(`${this.#path} has no tensor "${name}"; replace it`);
    return tensor;
  }

  #bytes(position: number, length: number): ArrayBuffer {
    const bytes = new Uint8Array(length);
    if (readSync(this.#file, bytes, 0, length, position) !== length) throw this.#damaged();
    return bytes.buffer;
  }

  #damaged(): Error {
    return new Error(`${this.#path} is cut short, or is no safetensors file; replace it`);
  }
}
