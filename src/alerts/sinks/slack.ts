import { postJson } from "../post.js";
import type { LinkedAlert, Sink } from "../sink.js";
import { clip, story } from "../story.js";

/** Slack refuses the whole message when one text is longer. */
const MAX_TEXT = 3000;
const MAX_FINDINGS = 3;

/** Slack limits the rate of messages, so they go one by one. */
export function slackSink(url: URL): Sink {
  return { name: "slack", atOnce: 1, send: (alert, signal) => postJson(url, JSON.stringify(message(alert)), signal) };
}

/** Slack formats `text` and the link, so no span's words go in either. */
function message(alert: LinkedAlert): object {
  const isOpen = alert.state === "open";
  const title = isOpen
    ? `${alert.revision > 1 ? "Updated alert" : "Alert"}, ${alert.severity}: ${alert.rules.join(", ")}`
    : `Alert marked ${alert.state}: ${alert.rules.join(", ")}`;
  const details = isOpen
    ? alert.findings.slice(0, MAX_FINDINGS).map(story)
    : alert.triage.slice(-1).map(({ by, note }) => `By ${by}. ${note}`);
  const who = `${alert.agent}${alert.user ? `, run by ${alert.user}` : ""}${alert.host ? ` on ${alert.host}` : ""}`;
  const link = `<${escaped(alert.link)}|Open the session>`;
  return {
    text: title,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: "header", text: { type: "plain_text", text: clip(title, 150) } },
      ...[`${who}: ${alert.summary}`, ...details].map((text) => ({ type: "section", text: inert(text) })),
      {
        type: "context",
        elements: [
          ...(link.length <= MAX_TEXT ? [{ type: "mrkdwn", text: link, verbatim: true }] : []),
          inert(`alert ${alert.id}, revision ${alert.revision}, session ${alert.session}`),
        ],
      },
    ],
  };
}

/** Plain text with its addresses defanged, so that no client makes a link or a mention of it. */
function inert(text: string): object {
  const defanged = text
    .replaceAll("://", "[:]//")
    .replaceAll("@", "[@]")
    .replace(/(?<=[\p{L}\p{N}])\.(?=\p{L})/gu, "[.]");
  return { type: "plain_text", emoji: false, text: clip(escaped(defanged), MAX_TEXT) };
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
