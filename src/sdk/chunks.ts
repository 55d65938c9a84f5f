import { LEFT_OUT } from "./snapshot.js";

const MAX_CHUNKS = 100_000;
const MAX_TEXT = 64 * 2 ** 20;

/** What a stream has yielded: one text if it was all text, or else a list. A stream may never end, so it is bounded. */
export class Chunks {
  #chunks: unknown[] = [];
  #isText = true;
  #length = 0;
  #isFull = false;

  add(chunk: unknown): void {
    this.#isFull ||= this.#length > MAX_TEXT || this.#chunks.length >= MAX_CHUNKS;
    if (this.#isFull) return;
    if (typeof chunk === "string") this.#length += chunk.length;
    else this.#isText = false;
    if (this.#chunks.push(chunk) === MAX_CHUNKS && this.#isText) this.#chunks = [this.#chunks.join("")];
  }

  get value(): unknown {
    const kept = this.#isText ? this.#chunks.join("") : this.#chunks;
    return this.#isFull ? [kept, LEFT_OUT] : kept;
  }
}
