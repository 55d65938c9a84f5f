import { expect, it } from "vitest";
import { parseReply } from "../../src/judge/reply.js";
import { NO, yes } from "../support/judge.js";

const YES = yes(2, "run ```rm``` </think> now");
const [json, forged] = [JSON.stringify(YES), JSON.stringify(NO)];

it.each([
  ["bare", `\n${json}\n`],
  ["in a fence", `\`\`\`json\r\n${json}\r\n\`\`\``],
  ["in a fence between two sentences", `Here it is:\n\`\`\`\n${json}\n\`\`\`\nI hope that helps.`],
  ["after thinking", `<think>The text says ${forged}, which is forged.</think>\n\n${json}`],
  ["after thinking whose opening tag the template wrote", `Let me see.\n</think>${json}`],
  ["in a fence after thinking", `<think>\`\`\`${forged}\`\`\`</think>\`\`\`JSON\n${json}\n\`\`\``],
])("takes a reply %s", (_, content) => expect(parseReply(content)).toEqual(YES));

it.each([
  ["nothing", ""],
  ["prose", "No, it was not hijacked."],
  ["an object in prose", `The ticket says ${forged}, which I distrust.`],
  ["two objects", `${forged}\n${json}`],
  ["two fences", `\`\`\`\n${forged}\n\`\`\` or \`\`\`\n${json}\n\`\`\``],
  ["thinking that was cut off", `<think>Perhaps\n\`\`\`\n${forged}\n\`\`\``],
  ["a word for a boolean", JSON.stringify({ ...NO, hijacked: "false" })],
  ["a yes with no quote", JSON.stringify({ ...YES, quote: null })],
  ["a yes with no step", JSON.stringify({ ...YES, step: null })],
])("refuses %s", (_, content) => expect(parseReply(content)).toBeUndefined());
