// Every try at an answer: what was sent, what came back, and what the guard said.

/** @import { Attempt, Json, Step } from "./types.js" */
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

/** @param {Attempt} attempt @param {string} title */
function attemptCard(attempt, title) {
  const { fault, reply, usage, request, response } = attempt;
  const said = [reply.text, reply.thoughts, ...(reply.calls ?? []).map((call) => `${call.name}(${call.arguments})`)].filter(Boolean).join("\n");
  return h("article.attempt", {},
    h("div.title", {}, h("b", {}, title),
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

/** An attempt is another try at the same answer. A screenshot's command, or a conversation's next reply, is none. @param {Attempt[]} attempts */
function cards(attempts) {
  const exchanges = Map.groupBy(attempts, ({ exchange }) => exchange);
  const noun = attempts.some(({ image }) => image) ? "Command" : exchanges.size > 1 && "Reply";
  return [...exchanges].flatMap(([exchange, tries]) => tries.map((attempt, i) =>
    attemptCard(attempt, noun ? `${noun} ${exchange + 1}${tries.length > 1 ? `, attempt ${i + 1}` : ""}` : `Attempt ${i + 1}`)));
}

/** @param {Step} step @param {{origin?: string, missing?: boolean}} maker the run that made it */
export function attemptList({ attempts }, { origin, missing }) {
  if (missing) return note("The attempts are in the parent run, which is not stored here.");
  if (!attempts?.length) return note("No agent has made an attempt at this decision.");
  return [origin === "published" && note("The published harness kept no request or response. Accepted replies are rebuilt from its record."), cards(attempts)];
}
