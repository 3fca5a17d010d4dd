// Anything that comes from a shader is inserted as text, never as markup.
"use strict";

const REGISTER_COUNT = 128;
const REGISTER_BYTES = 32;
const $ = (selector) => document.querySelector(selector);
const report = JSON.parse($("#data").textContent);

const COLUMNS = [
  ["shader", "Shader"], ["target", "Target"], ["stage", "Stage"], ["simd", "SIMD", "number"],
  ["instructions", "Instructions", "number"], ["sends", "Sends", "number"],
  ["loops", "Loops", "number"], ["cycles", "Cycles", "number"],
  ["registers", "Registers", "number"], ["spills", "Spills", "number"],
  ["fills", "Fills", "number"], ["bottleneck", "Bound by"],
];
const rows = report.pipelines.flatMap((pipeline) =>
  (pipeline.error ? [{}] : pipeline.kernels).map((kernel) => (
    {...kernel, pipeline, target: pipeline.target,
      shader: pipeline.inputs.join(" + ") + (pipeline.entry_point ? `:${pipeline.entry_point}` : "")})));

let current;     // The row that is shown.
let marked = {}; // The file and line that are highlighted.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes) {
  const made = document.createElementNS($("#plot").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// Appends in a loop, because spreading a long list would exceed the limit on arguments.
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

const instructions = () => (current.listing ?? []).filter((line) => "live" in line);
const isMarked = (place) =>
  place.line !== undefined && place.line === marked.line && place.file === marked.file;

function tableRow(row) {
  const cells = COLUMNS.map(([key, , className = ""]) => element("td", {className}, row[key] ?? ""));
  if (row.pipeline.error) {
    const colSpan = COLUMNS.length - 2;
    cells.splice(2, colSpan, element("td", {className: "failed", colSpan}, row.pipeline.error));
  }
  return element("tr", {tabIndex: 0, onclick: () => show(row),
                        onkeydown: (event) => event.key === "Enter" && show(row)}, ...cells);
}

function drawTable() {
  const wanted = $("#filter").value.toLowerCase();
  const visible = rows.filter((row) => row.shader.toLowerCase().includes(wanted));
  fill($("tbody"), visible.map((row) => row.element ??= tableRow(row)));
  $("#count").textContent = `${visible.length} of ${rows.length} kernels`;
}

function sortBy(heading, key, isNumber) {
  const was = heading.ariaSort;
  for (const other of heading.parentNode.children) other.ariaSort = null;
  const descends = was ? was === "ascending" : isNumber;
  heading.ariaSort = descends ? "descending" : "ascending";
  const compare = isNumber ? (a, b) => (a ?? -1) - (b ?? -1) : (a, b) => (a ?? "").localeCompare(b ?? "");
  rows.sort((a, b) => compare(a[key], b[key]) * (descends ? -1 : 1));
  drawTable();
}

function codeLine(gutters, text, place) {
  const line = element("div", {}, ...gutters, text);
  if (place?.line !== undefined) {
    Object.assign(line, {place, className: "linked", onclick: () => mark(place, line.parentNode)});
    line.classList.toggle("marked", isMarked(place));
  }
  return line;
}

function drawSource() {
  const file = $("#file").value;
  const counts = new Map();
  for (const {file: own, line} of instructions()) {
    if (own === file) counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  fill($("#source"), (report.sources[file] ?? []).map((text, index) => {
    const count = counts.get(index + 1);
    const gutters = [element("span", {}, index + 1),
                     element("span", {className: "cost", title: "Instructions"}, count ?? "")];
    return codeLine(gutters, text, {file, line: index + 1});
  }));
}

function drawListing() {
  const pass = current.pipeline.passes[$("#view").value];
  if (pass) {
    fill($("#listing"), pass.ir.split("\n").map((text) => codeLine([" "], text)));
    return;
  }
  fill($("#listing"), (current.listing ?? []).map((line) => codeLine(
    [element("span", {title: "Source line"}, line.line ?? ""),
     element("span", {className: "cost", title: "Live registers"}, line.live ?? "")], line.text, line)));
}

function drawPlot() {
  const code = instructions();
  const plot = $("#plot");
  const top = REGISTER_COUNT + 4;
  $("#plot-title").textContent = code.length === 0 ? "Live registers: no data" :
    `Live registers by instruction: at most ${current.registers} of ${REGISTER_COUNT}`;
  plot.replaceChildren();
  if (code.length === 0) return;
  const column = ({live}, x) => `M${x} ${top}v${-live}h1v${live}z`;
  plot.setAttribute("viewBox", `0 0 ${code.length} ${top}`);
  plot.append(
    shape("path", {class: "area", d: `M0 ${top}${code.map(({live}) => `V${top - live}h1`).join("")}V${top}z`}),
    shape("path", {class: "marked", d: code.map((one, x) => isMarked(one) ? column(one, x) : "").join("")}),
    shape("path", {class: "limit", d: `M0 ${top - REGISTER_COUNT}h${code.length}`}));
}

// Draws the busy cycles of each unit, or on i915 the use of each limit.
function drawUnits() {
  const busiest = Math.max(1, ...Object.values(current.busy_cycles ?? {}));
  const bars = current.usage ?
    Object.entries(current.usage).map(([name, {used, limit}]) => [name, used / limit, `${used}/${limit}`]) :
    Object.entries(current.busy_cycles ?? {}).map(([name, cycles]) => [name, cycles / busiest, cycles]);
  $("#units-title").textContent = current.usage ? "Use of each limit" : "Busy cycles by unit";
  fill($("#units"), bars.flatMap(([name, share, label]) => [
    element("span", {}, name), element("div", {className: "bar", style: `width: ${100 * share}%`}),
    element("span", {className: "number"}, label)]));
}

function link(place) {
  if (place.line === undefined) return "the thread's inputs";
  const onclick = (event) => { event.preventDefault(); mark(place); };
  const text = place.file === $("#file").value ? `line ${place.line}` : `${place.file}:${place.line}`;
  return element("a", {href: "#", onclick}, text);
}

function holders(peak) {
  return peak.holders.slice(0, 4).flatMap((holder, index) =>
    [index === 0 ? " Held by " : ", ", link(holder), ` (${Math.ceil(holder.bytes / REGISTER_BYTES)})`]);
}

function drawNotes() {
  const {pipeline, peak, peak_without_spilling: demand} = current;
  const stage = pipeline.stages.find((one) => one.stage === current.stage);
  const settings = (list) => list.map(({name, value}) => `${name}=${value}`).join(", ");
  const notes = [];
  if (pipeline.error) notes.push([pipeline.error]);
  if (peak) notes.push([`${peak.registers} registers are live at the peak.`, ...holders(peak)]);
  if (demand) notes.push([`Without spilling it needs ${demand.registers}.`, ...holders(demand)]);
  for (const {simd, reason, peak: need} of stage?.dropped ?? []) {
    notes.push([`No SIMD${simd}: ${reason}.`, ...(need ? [` It needs ${need.registers} registers.`, ...holders(need)] : [])]);
  }
  if (stage?.constants.length) notes.push([`Constants: ${settings(stage.constants)}`]);
  if (!pipeline.error && pipeline.passes.length === 0) notes.push(["The IR is left out, to keep this page small."]);
  if (pipeline.state.length) notes.push([element("span", {className: "dim"}, `State: ${settings(pipeline.state)}`)]);
  fill($("#notes"), notes.map((parts) => element("li", {}, ...parts)));
}

// Highlights a source line and its instructions, and scrolls to them in the panes not clicked.
function mark(place, clicked) {
  marked = place;
  if (place.file !== undefined && place.file !== $("#file").value) {
    $("#file").value = place.file;
    drawSource();
  }
  for (const pane of [$("#source"), $("#listing")]) {
    for (const line of pane.children) line.classList.toggle("marked", isMarked(line.place ?? {}));
    const first = pane.querySelector(".marked");
    if (first && pane !== clicked) pane.scrollTop = first.offsetTop - pane.offsetTop - pane.clientHeight / 3;
  }
  drawPlot();
}

function show(row) {
  current?.element.classList.remove("selected");
  current = row;
  row.element.classList.add("selected");
  const {inputs, passes} = row.pipeline;
  const named = instructions().map((line) => line.file).filter((file) => file !== undefined);
  const ownInputs = inputs.filter((file) => named.includes(file));
  fill($("#file"), [...new Set([...ownInputs, ...named, ...inputs])].map((file) => new Option(file, file)));
  fill($("#view"), [new Option("Assembly, after its source line and live registers", "assembly"), ...passes.flatMap(({stage, pass}, index) =>
    stage === (row.stage ?? stage) ? [new Option(`IR after ${pass}`, index)] : [])]);
  marked = {};
  for (const draw of [drawSource, drawListing, drawUnits, drawNotes]) draw();
  mark(row.peak ?? {});
}

for (const [key, title, className = ""] of COLUMNS) {
  const onclick = () => sortBy(heading, key, className === "number");
  const heading = element("th", {className}, element("button", {onclick}, title));
  $("thead tr").append(heading);
}
$("#filter").oninput = drawTable;
$("#file").onchange = drawSource;
$("#view").onchange = drawListing;
$("#plot").onclick = (event) => {
  const {left, width} = $("#plot").getBoundingClientRect();
  const code = instructions();
  mark(code[Math.floor((event.clientX - left) / width * code.length)] ?? {});
};
drawTable();
if (rows.length > 0) show(rows[0]);
