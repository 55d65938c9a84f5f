/** What a plain array and a typed one have in common. */
export interface Numbers extends ArrayLike<number>, Iterable<number> {
  slice(start?: number, end?: number): Numbers;
  filter(keeps: (value: number) => boolean): Numbers;
  indexOf(value: number, from?: number): number;
  join(): string;
}

const FEW = 256;

/** Collects 32-bit integers. A few are quickest in a plain array; many are kept off the heap, at four bytes each. */
export class NumberList {
  readonly #few: number[] = [];
  #many: Int32Array | undefined;
  #length = 0;

  get length(): number {
    return this.#length;
  }

  push(value: number): void {
    if (this.#length < FEW) {
      this.#length = this.#few.push(value);
      return;
    }
    if (this.#many === undefined || this.#length === this.#many.length) {
      const larger = new Int32Array(2 * this.#length);
      larger.set(this.#many ?? this.#few);
      this.#many = larger;
    }
    this.#many[this.#length++] = value;
  }

  done(): Numbers {
    return this.#many?.slice(0, this.#length) ?? this.#few;
  }
}
