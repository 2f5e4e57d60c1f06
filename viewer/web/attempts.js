// Every try at an answer: what was sent, what came back, and what the guard said.

/** @import { Attempt, Json, Run, Step } from "./types.js" */
import { spending } from "./decision.js";
import { h } from "./dom.js";
import { compact, duration, fields, number, parseJSON, words } from "./format.js";
import { figures, fold, note, pill, verbatim } from "./widgets.js";

/** A message's content is a string, or a list of parts. @param {Json | undefined} content @returns {string} */
function textOf(content) {
  if (Array.isArray(content)) return content.map((part) => textOf(fields(part)["text"] ?? part)).join("\n");
  return typeof content === "string" ? content : JSON.stringify(content, null, 2);
}

/** The request's messages without JSON's escapes, for reading. @param {string} request */
function prompt(request) {
  const { messages } = fields(parseJSON(request));
  if (!Array.isArray(messages)) return false;
  return fold("prompt", "Prompt, message by message", () => messages.map(fields).map(({ role, content, tool_calls: calls }) =>
    [h("h3", {}, textOf(role ?? "")), verbatim(textOf(content || calls || ""))]));
}

/** @param {string} title @param {string | undefined} body */
const exact = (title, body) => !!body && fold(title, [title, h("span.muted", {}, `${compact(body.length)} characters`)], () => verbatim(body));

/** @param {Attempt} attempt @param {number} i */
function attemptCard(attempt, i) {
  const { fault, reply, usage, request, response } = attempt;
  const said = [reply.text, reply.thoughts, ...(reply.calls ?? []).map((call) => `${call.name}(${call.arguments})`)].filter(Boolean).join("\n");
  return h("article.attempt", {},
    h("div.title", {}, h("b", {}, `Attempt ${i + 1}`),
      fault ? pill(fault.party === "nobody" ? "plain" : "bad", `${{ agent: "Refused", nobody: "Set aside", service: "Failed", setup: "Failed" }[fault.party]}: ${words(fault.code)}`) : pill("good", "Accepted")),
    fault && h("p.refusal", {}, fault.message),
    said && verbatim(said),
    figures([
      ...spending(attempt),
      ["First token", attempt.first_token_ms !== undefined && duration(attempt.first_token_ms)],
      ["Cached", !!usage.cached_tokens && number(usage.cached_tokens)],
      ["Reasoning", !!usage.reasoning_tokens && number(usage.reasoning_tokens)],
    ]),
    request && prompt(request), exact("Exact request", request), exact("Exact response", response),
    exact("The program's stderr", attempt.stderr));
}

/** @param {Step} step @param {Run} run */
export function attemptList({ attempts }, run) {
  if (!attempts?.length) return note("The agent has made no attempt at this decision.");
  return [run.origin === "published" && note("The published harness kept no request or response. Accepted replies are rebuilt from its record."), attempts.map(attemptCard)];
}
