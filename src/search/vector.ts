/** A unit vector in a quarter of the memory: `values[i] * scale` is within 0.4% of the largest component. */
export interface Vector {
  values: Int8Array;
  scale: number;
}

export function quantise(unit: Float32Array): Vector {
  let largest = 0;
  for (const value of unit) largest = Math.max(largest, Math.abs(value));
  const scale = largest / 127 || 1;
  return { values: Int8Array.from(unit, (value) => Math.round(value / scale)), scale };
}

export function cosine(a: Vector, b: Vector): number {
  let sum = 0;
  for (let i = 0; i < a.values.length; i++) sum += (a.values[i] as number) * (b.values[i] as number);
  return sum * a.scale * b.scale;
}

export function vectorToBytes({ values, scale }: Vector): Buffer {
  const bytes = Buffer.alloc(4 + values.length);
  bytes.writeFloatLE(scale);
  bytes.set(values, 4);
  return bytes;
}

export function vectorFromBytes(bytes: Uint8Array): Vector {
  return {
    scale: new DataView(bytes.buffer, bytes.byteOffset).getFloat32(0, true),
    values: new Int8Array(bytes.buffer, bytes.byteOffset + 4, bytes.length - 4),
  };
}
