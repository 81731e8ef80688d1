"use strict";
// Text from the program only ever becomes text nodes.

const PAGE_SIZE = 400;
const byId = (id) => document.getElementById(id);

const loops = [...document.querySelectorAll("script.file")]
  .map((script) => JSON.parse(script.textContent))
  .flatMap((source) => source.loops.map((report, at) => {
    const details = source.details[at];
    const [nestStart, nestEnd, end, seconds, dependences] = details ?? [report.line, report.line, report.line, [], []];
    const words = [report.array_statement ? "array statement" : "", report.file, report.unit, ...report.actions, ...report.reasons.map((reason) => `${reason.kind} ${reason.message}`)];
    return { ...report, source, nestStart, nestEnd, end, seconds, dependences, words: words.join(" ").toLowerCase() };
  }))
  .map((loop, number) => ({ ...loop, number }));
const outlook = JSON.parse(document.querySelector("script.outlook")?.textContent ?? "null");
const bySite = new Map(loops.filter((loop) => loop.profile).map((loop) => [loop.profile.site, loop]));
const share = (loop) => loop.profile?.share ?? 0;
const inSourceOrder = [...Map.groupBy(loops, (loop) => loop.source).values()]
  .flatMap((own) => own.sort((a, b) => a.line - b.line));

// Each gets the loop that it is written in, as `outer`.
const around = [];
for (const loop of inSourceOrder) {
  const holds = (outer) => outer.source === loop.source && outer.file === loop.file && outer.unit === loop.unit && loop.line <= outer.end;
  while (around.length && !holds(around.at(-1))) around.pop();
  loop.outer = around.at(-1);
  if (!loop.array_statement) around.push(loop);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const status = (loop) => (loop.threaded ? "threaded" : loop.verdict);
const title = (loop) => (loop.array_statement ? "array statement" : loop.index ? `do ${loop.index}` : "do");
const seconds = (value) => `${value.toPrecision(3)} s`;
const percent = (value) => `${(100 * value).toFixed(1)}%`;
const place = (loop) => `${loop.file}:${loop.line}`;
const byTime = () => byId("order").value === "time";

function matching() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const wanted = byId("verdict").value;
  const fits = (loop) => ["", loop.verdict, status(loop), loop.actions.length && "changed"].includes(wanted);
  return inSourceOrder.filter((loop) => fits(loop) && words.every((word) => loop.words.includes(word)));
}

// FOUND as `[loop, depth]`, each under the loop that it is in. By time, that may be a caller's.
function nested(found) {
  const ordered = byTime() ? found.toSorted((a, b) => share(b) - share(a)) : found;
  const left = new Set(found);
  const parent = (loop) => [loop.outer ?? (byTime() && bySite.get(loop.profile?.within))].find((outer) => left.has(outer));
  const children = Map.groupBy(ordered, parent);
  const rows = (depth) => (loop) => (left.delete(loop) ? [[loop, depth], ...(children.get(loop) ?? []).flatMap(rows(depth + 1))] : []);
  // Under recursion, two loops may each be in the other.
  return [...children.get(undefined) ?? [], ...ordered].flatMap(rows(0));
}

function listEntry(loop, depth) {
  return html("a", { href: `#loop=${loop.number}`, id: `entry-${loop.number}`, title: place(loop), style: `--depth:${depth};--share:${percent(share(loop))}` },
    loop.profile && html("span", { class: "share" }, percent(share(loop))),
    html("span", { class: "name" }, html("span", { class: "faint" }, `${loop.line} `), `${title(loop)} in ${loop.unit}`),
    html("span", { class: status(loop) }, loop.seconds.length ? `${seconds(loop.seconds[0])} ` : "", status(loop)));
}

function showList(limit = PAGE_SIZE) {
  const found = matching();
  const count = (test) => found.filter(test).length;
  byId("tally").textContent = `${found.length} of ${loops.length} loops${loops.some((loop) => loop.array_statement) ? " and array statements" : ""}: ${count((loop) => loop.verdict === "parallel")} parallel, `
    + `${count((loop) => loop.verdict === "serial")} serial; ${count((loop) => loop.threaded)} threaded`;
  const entries = nested(found).slice(0, limit).flatMap(([loop, depth], at, rows) => [
    ...(byTime() || rows[at - 1]?.[0].source === loop.source ? [] : [html("h3", {}, loop.source.name)]), listEntry(loop, depth)]);
  if (outlook) entries.unshift(html("a", { href: "#", id: "entry-overview" }, html("b", {}, "Where the time goes")));
  const more = html("button", {}, `Show more of the ${found.length - limit} others`);
  more.onclick = () => showList(limit + PAGE_SIZE);
  byId("loops").replaceChildren(...entries, ...(found.length > limit ? [more] : []), ...(found.length ? [] : [html("p", {}, "No loop matches.")]));
  markChosen();
}

const chosen = () => loops[new URLSearchParams(location.hash.slice(1)).get("loop")] ?? (outlook ? undefined : matching()[0]);

function markChosen() {
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId(`entry-${chosen()?.number ?? "overview"}`)?.setAttribute("aria-current", "true");
}

function marked(text, variables) {
  return text.split(/(\w+)/).map((part) => (variables.includes(part.toLowerCase()) ? html("mark", {}, part) : part));
}

function sourceTable(loop) {
  const blames = (line) => loop.reasons.filter((reason) => reason.line === line || reason.other_line === line);
  const lines = Object.keys(loop.source.lines).map(Number).filter((line) => (line >= loop.line && line <= loop.end + 1) || blames(line).length);
  return html("table", {}, lines.map((line) => html("tr", { class: line === loop.line ? "head" : blames(line).length ? "blamed" : "" },
    html("td", {}, line), html("td", {}, marked(loop.source.lines[line], blames(line).map((reason) => reason.variable))))));
}

function reasonBlock(reason) {
  return html("div", { class: "reason" }, html("p", {}, `Line ${reason.line}: ${reason.message}`),
    reason.call_path.length > 0 && html("p", { class: "faint" }, `Through ${reason.call_path.join(" → ")}`),
    reason.hint && html("p", { class: "faint" }, `Way out: ${reason.hint}`));
}

// A row for each statement, and an arc on the left for each dependence, which is spelled out below its sink.
function dependenceGraph(loop) {
  const ROW = 19;
  const lines = [...new Set(loop.dependences.flatMap(([from, to]) => [from, to]))].sort((a, b) => a - b);
  const left = 60 + 16 * Math.min(lines.length, 10);
  const rows = [], heights = {};
  for (const line of lines) {
    heights[line] = ROW * (rows.length + 1);
    rows.push([`${line}  ${(loop.source.lines[line] ?? "").trim()}`, ""]);
    for (const [, , carried, text] of loop.dependences.filter(([, to]) => to === line)) {
      rows.push([`\u00a0\u00a0\u00a0\u00a0← ${text}`, carried === "t" ? "serial" : "faint"]);
    }
  }
  const arcs = loop.dependences.map(([from, to, carried]) => {
    const [start, end] = [heights[from] - (from === to ? 11 : 4), heights[to] - (from === to ? -2 : 4)];
    const bend = left - 30 - 18 * Math.min(Math.abs(lines.indexOf(from) - lines.indexOf(to)), 10) - (from > to ? 12 : 0);
    return svg("path", { class: carried === "t" ? "edge carried" : "edge", "marker-end": "url(#arrow)",
      d: `M${left - 6},${start} C${bend},${start} ${bend},${end} ${left - 6},${end}` });
  });
  return svg("svg", { role: "img", "aria-label": "Dependence graph", height: ROW * (rows.length + 1),
    width: left + 7.6 * Math.max(...rows.map(([text]) => text.length)) + 10 },
  svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 7, markerHeight: 7, orient: "auto" }, svg("path", { d: "M0,0 8,4 0,8z" })),
  arcs, rows.map(([text, kind], at) => svg("text", { x: left, y: ROW * (at + 1), class: kind, fill: "currentColor" }, text)));
}

function sideBySide(hunk) {
  return html("table", {}, hunk.map(([line, before, after]) => html("tr", {}, html("td", {}, before === null ? "" : line),
    html("td", { class: after !== undefined && before !== null ? "removed" : "" }, before),
    html("td", { class: typeof after === "string" ? "added" : "" }, after === undefined ? before : after))));
}

function facts(loop) {
  const reduction = ({ variable, operator, reorders }) => `${variable} by ${operator}${reorders ? " (threading changes its rounding)" : ""}`;
  const { profile } = loop;
  const time = profile ? [`${percent(profile.share)} of the run`, `${percent(profile.own_share)} outside the loops within it`] : [];
  const trips = profile?.trips ? [`${Math.round(profile.trips / profile.runs)} trips on average`, `${profile.most_trips} at most`] : [];
  return [["Time", time], ["Runs", Number.isInteger(profile?.runs) ? [profile.runs, ...trips] : []], ["Private", loop.private], ["Reductions", loop.reductions.map(reduction)], ["Done", loop.actions],
    ["Measured before tuning", loop.seconds.map(seconds)]]
    .filter(([, items]) => items.length).map(([name, items]) => html("p", {}, html("b", {}, `${name}: `), items.join(name === "Done" ? "; " : ", ")));
}

function hotBlock(loop) {
  const reason = loop.reasons[0];
  return html("div", { class: "reason" },
    html("p", {}, html("b", {}, `${percent(share(loop))} `), html("a", { href: `#loop=${loop.number}` }, `${title(loop)} in ${loop.unit}`),
      html("span", { class: "faint" }, ` ${place(loop)}`)),
    reason && html("p", {}, `Line ${reason.line}: ${reason.message}`), html("p", { class: "faint" }, `Way out: ${loop.profile.way_out}`));
}

function overview() {
  const hot = loops.filter((loop) => loop.profile?.way_out)
    .sort((a, b) => a.profile.defers - b.profile.defers || share(b) - share(a));
  const limit = outlook.speed_up_limit ? `, and ${outlook.speed_up_limit.toFixed(1)} on any number` : "";
  return html("div", {}, html("h2", {}, `${percent(outlook.threaded_share)} of the run will be on threads`),
    html("div", { class: "meter", style: `--share:${percent(outlook.threaded_share)}` }),
    html("p", {}, `Threads can make it at most ${outlook.speed_up.toFixed(1)} times as fast on ${outlook.cores} ${outlook.cores === 1 ? "core" : "cores"}${limit}.`),
    html("p", { class: "faint" }, `The run took ${seconds(outlook.seconds)} and gave ${outlook.samples} samples; ${percent(outlook.outside_share)} of it is outside all loops.`),
    hot.length > 0 && [html("h3", {}, "Hot, and not on threads"), ...hot.map(hotBlock)]);
}

function showDetail() {
  const loop = chosen();
  markChosen();
  if (!loop) return byId("detail").replaceChildren(outlook ? overview() : "");
  const hunks = loop.source.hunks.filter((hunk) => hunk[0][0] <= loop.nestEnd && hunk.at(-1)[0] >= loop.nestStart);
  byId("detail").replaceChildren(html("div", {},
    html("h2", {}, `${title(loop)} in ${loop.unit}: `, html("span", { class: status(loop) }, status(loop))),
    html("p", { class: "faint" }, place(loop)), facts(loop), loop.reasons.map(reasonBlock),
    loop.file === loop.source.name && [html("h3", {}, "Source"), sourceTable(loop)],
    loop.dependences.length > 0 && [html("h3", {}, "Dependences (red where this loop carries them)"), dependenceGraph(loop)],
    hunks.length > 0 && [html("h3", {}, "The nest before and after"), ...hunks.map(sideBySide)]));
  byId("detail").scrollTop = 0;
}

const asked = new URLSearchParams(location.hash.slice(1));
byId("order").hidden = !outlook;
for (const [id, usual] of Object.entries({ filter: "", verdict: "", order: outlook ? "time" : "source" })) {
  byId(id).value = asked.get(id) ?? usual;
  byId(id).oninput = () => { showList(); showDetail(); };
}
window.onhashchange = showDetail;
showList();
showDetail();
