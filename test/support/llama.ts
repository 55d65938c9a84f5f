import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { eventually, scratch } from "./serve.js";

const ALIGNMENT = 32;
const [F32, BF16] = [0, 30];
const NAMES = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

/** llama.cpp's `llama-server` on loopback, with the SmolLM2 model whose files are in PLANTRACE_TEST_MODEL. */
export async function llamaServer(): Promise<string> {
  const folder = process.env.PLANTRACE_TEST_MODEL;
  if (!folder) throw new Error("Set PLANTRACE_TEST_MODEL to a folder with SmolLM2-135M-Instruct, as .ci/run does.");
  const home = scratch();
  const model = join(home, "model.gguf");
  writeFileSync(model, ggufOf(folder));
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const flags = ["--host", "127.0.0.1", "--port", `${port}`, "--offline", "-c", "8192", "--temp", "0", "-n", "300"];
  const env = { PATH: process.env.PATH, HOME: home };
  const child = spawn("llama-server", ["-m", model, ...flags], { env, stdio: "ignore" });
  onTestFinished(() => void child.kill("SIGKILL"));
  await eventually(async () => expect((await fetch(`http://127.0.0.1:${port}/health`)).status).toBe(200));
  return `http://127.0.0.1:${port}/v1`;
}

const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padded = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

/** The model is published as safetensors, and llama.cpp's own converter needs PyTorch. */
function ggufOf(folder: string): Buffer {
  const json = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const [config, { model, added_tokens: added }] = [json("config.json"), json("tokenizer.json")];
  const tokens = Object.keys(model.vocab).sort((a, b) => model.vocab[a] - model.vocab[b]);
  const [int, string] = [(value) => [u32(4), u32(value)], (value) => [u32(8), text(value)]];
  const float = (value) => [u32(6), Buffer.from(Float32Array.of(value).buffer)];
  const list = (type, items) => [u32(9), u32(type), u64(items.length), Buffer.concat(items)];
  const metadata = Object.entries({
    "general.architecture": string("llama"),
    "llama.context_length": int(config.max_position_embeddings),
    "llama.embedding_length": int(config.hidden_size),
    "llama.block_count": int(config.num_hidden_layers),
    "llama.feed_forward_length": int(config.intermediate_size),
    "llama.attention.head_count": int(config.num_attention_heads),
    "llama.attention.head_count_kv": int(config.num_key_value_heads),
    "llama.attention.layer_norm_rms_epsilon": float(config.rms_norm_eps),
    "llama.rope.freq_base": float(config.rope_theta),
    "tokenizer.ggml.model": string("gpt2"),
    "tokenizer.ggml.pre": string("smollm"),
    "tokenizer.ggml.tokens": list(8, tokens.map(text)),
    "tokenizer.ggml.token_type": list(
      5,
      tokens.map((_, id) => u32(added.some((token) => token.id === id) ? 3 : 1)),
    ),
    "tokenizer.ggml.merges": list(
      8,
      model.merges.map((pair) => text([pair].flat().join(" "))),
    ),
    "tokenizer.ggml.bos_token_id": int(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": int(config.eos_token_id),
    "tokenizer.chat_template": string(json("tokenizer_config.json").chat_template),
  });
  const tensors = tensorsOf(
    readFileSync(join(folder, "model.safetensors")),
    config.hidden_size / config.num_attention_heads,
  );
  const head = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(metadata.length)];
  for (const [key, value] of metadata) head.push(text(key), ...value);
  let offset = 0;
  for (const { name, shape, type, data } of tensors) {
    head.push(text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(offset));
    offset += data.length;
  }
  return Buffer.concat([padded(Buffer.concat(head)), ...tensors.map(({ data }) => data)]);
}

function tensorsOf(file: Buffer, headSize: number) {
  const start = 8 + Number(file.readBigUInt64LE());
  const { __metadata__, ...entries } = JSON.parse(file.subarray(8, start).toString());
  return Object.entries(entries).map(([key, { shape, data_offsets: offsets }]) => {
    const [, layer, part] = /^(?:model\.layers\.(\d+)\.)?(.*)\.weight$/.exec(key);
    const name = `${layer ? `blk.${layer}.` : ""}${NAMES[part]}.weight`;
    let data = file.subarray(start + offsets[0], start + offsets[1]);
    if (shape.length === 1) {
      const wide = Uint32Array.from({ length: shape[0] }, (_, index) => data.readUInt16LE(2 * index) << 16);
      return { name, shape, type: F32, data: padded(Buffer.from(wide.buffer)) };
    }
    if (/attn_[qk]\./.test(name)) {
      // llama.cpp rotates neighbouring rows of a head, where the original pairs its two halves.
      const from = (row) => row - (row % headSize) + ((row % headSize) >> 1) + ((row % 2) * headSize) / 2;
      const rowAt = (row) => data.subarray(2 * shape[1] * row, 2 * shape[1] * (row + 1));
      data = Buffer.concat(Array.from({ length: shape[0] }, (_, row) => rowAt(from(row))));
    }
    return { name, shape, type: BF16, data: padded(data) };
  });
}
