import { Counter, Gauge, type Registry } from "prom-client";

const OUTCOMES = ["written", "lost"] as const;

export interface Lag {
  readonly topic: string;
  readonly partition: number;
  readonly messages: number;
}

export interface KafkaMetrics {
  /** Replaces every partition's figure. */
  lag(lags: readonly Lag[]): void;
  deadLetters(outcome: (typeof OUTCOMES)[number], count: number): void;
  offsetLost(topic: string): void;
}

export function kafkaMetrics(registry: Registry, isUp: () => boolean): KafkaMetrics {
  const registers = [registry];
  const up: Gauge = new Gauge({
    name: "plantrace_kafka_consumer_up",
    help: "1 while this analyzer is a live member of its consumer group.",
    registers,
    collect: () => up.set(Number(isUp())),
  });
  const lag = new Gauge({
    name: "plantrace_kafka_lag_messages",
    help: "Messages that the consumer group has yet to store. Every analyzer reports every partition.",
    labelNames: ["topic", "partition"],
    registers,
  });
  const deadLetters = new Counter({
    name: "plantrace_kafka_dead_letters_total",
    help: "Messages that could not be decoded, and whether the dead-letter topic took them.",
    labelNames: ["outcome"],
    registers,
  });
  const lost = new Counter({
    name: "plantrace_kafka_offsets_lost_total",
    help: "Times that a partition no longer held the group's next message, so that messages went unexamined.",
    labelNames: ["topic"],
    registers,
  });
  for (const outcome of OUTCOMES) deadLetters.inc({ outcome }, 0);

  return {
    lag(lags) {
      lag.reset();
      for (const { topic, partition, messages } of lags) lag.set({ topic, partition }, messages);
    },
    deadLetters: (outcome, count) => deadLetters.inc({ outcome }, count),
    offsetLost: (topic) => lost.inc({ topic }),
  };
}
