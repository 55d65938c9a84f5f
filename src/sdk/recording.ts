import { type Attributes, type Context, type Span, SpanStatusCode, TraceFlags, trace } from "@opentelemetry/api";
import { GEN_AI, PLANTRACE } from "../model/attributes.js";
import type { Json } from "../model/telemetry.js";
import { contentOf, redactedJson } from "./content.js";
import { parentIn, registeredProvider, type Scope } from "./scope.js";
import { Snapshot } from "./snapshot.js";
import { warnOnce } from "./warn.js";

/** One open span of the SDK. All content passes through it, and so through the capture settings. */
export class Recording {
  readonly span: Span;
  readonly context: Context;
  readonly #scope: Scope;
  #cut: string[] | undefined;

  constructor(scope: Scope, name: string, attributes: Attributes) {
    const parent = parentIn(scope);
    this.#scope = scope;
    this.span = scope.recorder.tracer.startSpan(name, { startTime: this.#now() }, parent).setAttributes(attributes);
    this.context = trace.setSpan(parent, this.span);
    if (scope.run) {
      this.span.setAttribute(GEN_AI.conversationId, scope.run.id).setAttribute(PLANTRACE.seq, scope.run.seq++);
    }
    if (!(this.span.spanContext().traceFlags & TraceFlags.SAMPLED) && registeredProvider()) {
      warnOnce(
        "PLANTRACE_SAMPLER",
        "the sampler is dropping agent spans, and a leak in them goes unseen. Set OTEL_TRACES_SAMPLER=always_on",
      );
    }
  }

  get captures(): boolean {
    return this.#scope.recorder.capture.enabled && this.span.isRecording();
  }

  content(attribute: string, value: unknown, envelope?: (json: Json) => Json): void {
    if (!this.captures) return;
    const snapshot = value instanceof Snapshot ? value : new Snapshot(value);
    const content = contentOf(snapshot, this.#scope.recorder.capture, attribute === GEN_AI.callResult, envelope);
    if (content) this.span.setAttribute(attribute, content.text);
    if (!content || content.cut) this.#cut = [...(this.#cut ?? []), attribute];
  }

  /** Targets are labels, so they are recorded with capture off. A URL can hold a secret, so the redactor sees them. */
  targets(attribute: string, value: unknown): void {
    const { redact, maxLength } = this.#scope.recorder.capture;
    const targets = targetList(value).map((target) => redactedJson(target, redact, "target"));
    const kept = targets.filter((target) => typeof target === "string").map((target) => target.slice(0, maxLength));
    if (kept.length > 0) this.span.setAttribute(attribute, kept);
  }

  fail(type: string): void {
    this.span.setAttribute("error.type", type).setStatus({ code: SpanStatusCode.ERROR });
  }

  end(): void {
    if (this.#cut) this.span.setAttribute(PLANTRACE.cut, this.#cut);
    this.span.end(this.#now());
    this.#scope.recorder.onEnd?.();
  }

  /** OpenTelemetry rounds each span's start down, so an agent could seem to reply before its last call returned. */
  #now(): number | undefined {
    return this.#scope.run && this.#scope.run.origin + performance.now();
  }
}

export function targetList(value: unknown): string[] {
  if (typeof value === "string") return [value];
  const { json } = new Snapshot(value);
  return [json]
    .flat()
    .filter((target) => target !== null)
    .map((target) => (typeof target === "string" ? target : JSON.stringify(target)));
}

export function errorType(error: unknown): string {
  return error instanceof Error ? error.name : "_OTHER";
}
