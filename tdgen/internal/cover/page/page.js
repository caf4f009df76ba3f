"use strict";
// The address after # holds the whole state, so that every view can be linked to.

const report = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const rowsAtOnce = 300;

report.rules.forEach((rule, index) => { rule.index = index; });
const isGap = rule => !rule.applied && !rule.ruledOut;
const home = rule => rule.places.at(-1);
const number = n => n.toLocaleString("en");
const brief = n => n < 1e5 ? number(n) : n.toLocaleString("en", {notation: "compact"});
const share = g => (g.rules ? Math.floor(1000 * g.fired / g.rules) / 10 : 100).toFixed(1) + "%";

// el("td.number", {title}, ...children) makes an element. Strings become text, never markup.
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const address = state => "#" + new URLSearchParams(Object.entries(state).filter(([, value]) => value || value === 0));
const link = (state, ...children) => el("a", {href: address(state)}, children);
const placeState = (place, rule) => ({view: "source", file: place.file, line: place.line, rule: rule?.index});

function current(anchor, isCurrent) {
  if (isCurrent) anchor.setAttribute("aria-current", "page");
  return anchor;
}

function tally(rules) {
  const counted = rules.filter(rule => !rule.ruledOut);
  return {fired: counted.filter(rule => rule.applied).length, rules: counted.length, applied: counted.reduce((sum, rule) => sum + rule.applied, 0)};
}

const tone = g => !g.rules || !report.hasProfile ? "apart" : g.fired === g.rules ? "all" : g.fired ? "some" : "none";

function bar(g) {
  const filled = el("i");
  filled.style.width = share(g);
  return el("span.bar", {title: `${g.fired} of ${g.rules} rules fired`}, filled);
}

// table takes headings such as "Fired.number", whose classes the cells below get too.
function table(headings, rows) {
  const classes = headings.map(heading => heading.replace(/^[^.]*/, ""));
  return el("table.list", el("thead", el("tr", headings.map((heading, i) => el("th" + classes[i], heading.split(".")[0])))),
    el("tbody", rows.map(cells => el("tr", cells.map((cell, i) => el("td" + classes[i], [cell]))))));
}

function checkbox(label, state, key) {
  return el("label", el("input", {type: "checkbox", id: key, checked: !!state[key], onchange: event => { location.hash = address({...state, line: "", rule: "", [key]: event.target.checked && 1}); }}), " " + label);
}

function select(label, state, key, options) {
  return el("label", label + " ", el("select", {id: key, onchange: event => { location.hash = address({...state, [key]: event.target.value}); }},
    options.map(([value, text]) => el("option", {value, selected: value === (state[key] ?? "")}, text))));
}

// search redraws only the results, so that typing keeps the focus.
function search(placeholder, state, results, draw) {
  const redraw = () => results.replaceChildren(...[draw((state.q ?? "").toLowerCase())].flat().filter(Boolean));
  redraw();
  return el("input", {type: "search", placeholder, ariaLabel: placeholder, value: state.q ?? "", oninput: event => {
    state.q = event.target.value;
    history.replaceState(null, "", address(state));
    redraw();
  }});
}

function summaryView() {
  const groups = (title, rows, state) => el("section", el("h2", title), table(["", "Fired.number.fit", "Unused.number.fit", ".number.fit", ".fit"],
    rows.map(g => [link(state(g.name), g.name), number(g.fired), g.rules > g.fired ? number(g.rules - g.fired) : "", share(g), bar(g)])));
  const card = (tone, n, text, state) => el("a.card." + tone, state ? {href: address({view: "rules", ...state})} : {}, el("b", number(n)), text);
  const {fired, rules} = report.total, builtIn = report.builtIn;
  return el("div.page",
    el("div.cards", card("all", fired, "rules fired", {show: "fired"}), card("none", rules - fired, "never fired", {show: "unused"}),
      report.base && [card("all", report.base.gained, "gained since the base", {show: "gained"}), card(report.base.lost ? "none" : "apart", report.base.lost, "lost since the base", {show: "lost"})],
      builtIn.rules && card("apart", builtIn.rules, `built in and not counted; ${number(builtIn.fired)} fired`, {show: "builtIn"}),
      card("apart", report.rules.length - rules - builtIn.rules, "of the prelude ruled out by legality", {show: "apart"}),
      card(report.stale.length ? "some" : "apart", report.stale.length, "stale in the profile")),
    el("div.columns", groups("By file", report.files, file => ({view: "source", file})),
      el("div", groups("By kind", report.kinds, kind => ({view: "rules", kind})), groups("By required feature", report.features, feature => ({view: "rules", feature})))),
    report.stale.length && el("section", el("h2", "Stale"), el("p.faint", "The profile counted these before the description was edited."),
      table(["Rule", "Kind", "Now", "Applied.number"], report.stale.map(s => [el("code", s.name), s.kind, s.changed ? "changed" : "gone", number(s.applied)]))));
}

const verdictTones = {proved: "all", trusted: "some", tested: "some", unsettled: "none", refuted: "none"};

// evidence says which inputs fired a rule, or shows a function that would.
function evidence(rule, isOpen) {
  const inputs = rule.inputs ?? [], count = inputs.length + (rule.moreInputs ?? 0);
  const fold = (summary, ...content) => el("details.evidence", {open: isOpen}, el("summary", summary), content);
  if (rule.witness) return fold("Witness: " + rule.witness, el("div.witness", el("pre", rule.witnessIR), el("pre", rule.witnessCode)));
  if (count > 2) return fold(`Fired by ${number(count)} inputs`, inputs.join(", "), rule.moreInputs && ` and ${number(rule.moreInputs)} more`);
  return count && el("span.detail", "Fired by " + inputs.join(" and "));
}

function ruleTable(rules, placeOf, chosen) {
  const count = n => n ? number(n) : el("span.faint", "–");
  const status = rule => el("span.tag." + tone(tally([rule])), rule.ruledOut ? "ruled out" : rule.applied ? "fired" : "unused");
  const about = rule => [...rule.instance ?? [], ...(rule.requires ?? []).map(f => "+" + f), ...(rule.forbids ?? []).map(f => "−" + f)].join(" · ");
  const note = rule => rule.ruledOut || (rule.noWitness && "No witness: " + rule.noWitness);
  const verdict = rule => rule.verdict && el("span.verdict." + (verdictTones[rule.verdict] ?? "apart"), {title: rule.reason ?? ""}, rule.verdict);
  const list = table([".fit", "Rule", "Verdict.fit", "Kind.fit", "Place.fit", "Tried.number.fit", "Condition fails.number.fit", "Illegal.number.fit", "Applied.number.fit"], rules.map(rule => [
    [status(rule), rule.change && el("span.detail", rule.change)],
    [el("code", rule.name), " ", el("small.faint", about(rule)), rule.text && el("code.detail", {title: rule.text}, rule.text), note(rule) && el("i.detail", note(rule))],
    verdict(rule), rule.kind, link(placeState(placeOf(rule), rule), `${placeOf(rule).file.split("/").at(-1)}:${placeOf(rule).line}`),
    count(rule.tried), count(rule.refusedByCondition), count(rule.refusedAsIllegal), count(rule.applied)]));
  [...list.tBodies[0].rows].forEach((row, i) => {
    const isChosen = rules[i] === chosen, more = evidence(rules[i], isChosen);
    row.classList.toggle("chosen", isChosen);
    if (more) row.after(el(isChosen ? "tr.more.chosen" : "tr.more", el("td"), el("td", {colSpan: row.cells.length - 1}, more)));
  });
  return list;
}

function rulesView(state) {
  const shows = {
    unused: rule => isGap(rule) && !rule.builtIn, fired: rule => rule.applied && !rule.builtIn, apart: rule => rule.ruledOut,
    builtIn: rule => rule.builtIn && !rule.ruledOut, unproved: rule => rule.reason, gained: rule => rule.change === "gained", lost: rule => rule.change === "lost",
  }[state.show] ?? (() => true);
  const wanted = report.rules.filter(rule => shows(rule) && (!state.kind || rule.kind === state.kind) &&
    (!state.feature || (rule.requires ?? ["(none)"]).includes(state.feature)));
  const results = el("div");
  const draw = (query, limit = rowsAtOnce) => {
    const found = wanted.filter(rule => `${rule.name} ${rule.text ?? ""} ${home(rule).file} ${rule.inputs ?? ""}`.toLowerCase().includes(query));
    return [el("p.faint", `${number(found.length)} ${found.length === 1 ? "rule" : "rules"}`), ruleTable(found.slice(0, limit), home),
      found.length > limit && el("p", el("button", {onclick: () => results.replaceChildren(...draw(query, Infinity).filter(Boolean))}, `Show all ${number(found.length)}`))];
  };
  const names = groups => [["", "any"], ...groups.map(g => [g.name, g.name])];
  return el("div.page", el("div.tools", search("Find a name, an operation, a file or an input", state, results, draw),
    select("Show", state, "show", [["", "all"], ["unused", "unused"], ["fired", "fired"], ["apart", "ruled out"], ["unproved", "not proved"],
      ...report.builtIn.rules ? [["builtIn", "built in"]] : [], ...report.base ? [["gained", "gained"], ["lost", "lost"]] : []]),
    select("Kind", state, "kind", names(report.kinds)), select("Feature", state, "feature", names(report.features))), results);
}

function highlighted(text) {
  const tokens = /(\/\/.*|"(?:\\.|[^"\\])*"|(?<![!$])\b(?:class|multiclass|def|defm|defvar|foreach|let|in|if|then|else|include)\b)/;
  return text.split(tokens).map((part, i) => i % 2 ? el(part[0] === "/" ? "span.comment" : part[0] === '"' ? "span.string" : "span.keyword", part) : part);
}

// byLine holds the rules that each line of each file defines or instantiates.
const byLine = new Map(Object.keys(report.sources).sort().map(file => [file, new Map()]));
for (const rule of report.rules) {
  for (const {file, line} of rule.places) {
    if (!byLine.get(file).has(line)) byLine.get(file).set(line, []);
    byLine.get(file).get(line).push(rule);
  }
}
const rulesIn = file => [...new Set([...byLine.get(file).values()].flat())];
const fileTally = file => report.files.find(g => g.name === file) ?? tally(rulesIn(file));

function fileList(state, chosen) {
  let folder;
  return el("aside", [...byLine.keys()].filter(file => !state.unused || file === chosen || rulesIn(file).some(isGap)).map(file => {
    const parts = file.split("/"), name = parts.pop(), g = fileTally(file), last = folder;
    folder = parts.join("/");
    return [folder !== last && folder && el("h2", folder), current(link({view: "source", file, unused: state.unused}, el("span", name),
      report.hasProfile && [el("span.faint", {title: "unused rules"}, g.rules > g.fired ? number(g.rules - g.fired) : ""), bar(g)]), file === chosen)];
  }));
}

function sourceLine(state, file, line, text, rules) {
  if (!rules) return el("div.row", el("span", String(line)), el("span"), el("span"), el("code", highlighted(text)));
  const g = tally(rules);
  const details = el("details", el("summary.row." + tone(g), {id: "L" + line}, el("span", String(line)),
    el("span", g.rules ? `${g.fired}/${g.rules}` : "–"), el("span", g.applied ? brief(g.applied) : ""), el("code", highlighted(text))));
  const fill = () => {
    const shown = rules.filter(rule => !state.unused || isGap(rule)).sort((a, b) => isGap(b) - isGap(a));
    // From a defm the link goes to the def, and from a def to the defm.
    const other = rule => home(rule).file === file && home(rule).line === line ? rule.places[0] : home(rule);
    if (details.children.length === 1) details.append(el("div.instances", ruleTable(shown, other, report.rules[state.rule])));
  };
  details.ontoggle = fill;
  if (String(line) === state.line) {
    details.open = true;
    fill();
  }
  return details;
}

function sourceView(state) {
  const file = byLine.has(state.file) ? state.file : byLine.keys().next().value;
  const lines = byLine.get(file), g = fileTally(file), context = 2;
  const isShown = line => !state.unused || Array.from({length: 2 * context + 1}, (_, i) => line - context + i).some(near => lines.get(near)?.some(isGap));
  const rows = report.sources[file].replace(/\r?\n$/, "").split(/\r?\n/).map((text, i) =>
    isShown(i + 1) ? sourceLine(state, file, i + 1, text, lines.get(i + 1)) : isShown(i) && el("div.gap"));
  return el("div.split", fileList(state, file), el("div",
    el("div.tools", el("h2", file), el("span.faint", `${number(g.fired)} of ${number(g.rules)} rules fired`), checkbox("Only unused rules", {...state, file}, "unused"),
      el("span.faint", "Click a coloured line for its instances.")),
    el("div.row.heads", el("span", "line"), el("span", "fired"), el("span", "applied")), rows,
    !rows.some(Boolean) && el("p.page.faint", "Every rule in this file fired.")));
}

const classes = {legal: "L", promoted: "P", expanded: "E", call: "C", missing: "!"};

function gridCell(index, name, type) {
  const cell = report.cells[index], rule = report.rules[cell.rule - 1];
  if (!cell.class) return el("td");
  const title = [`${name}, ${type}: ${cell.note}`, rule && `${rule.name} (${home(rule).file}:${home(rule).line})`,
    report.hasProfile && `met ${number(cell.count)} times`].filter(Boolean).join("\n");
  return el("td." + cell.class, {title}, rule ? link(placeState(home(rule), rule), classes[cell.class]) : classes[cell.class]);
}

function legalityView(state) {
  const p = report.processors.find(p => p.names.includes(state.cpu)) ?? report.processors[0];
  const results = el("div");
  const draw = query => p.grids.map(grid => {
    const rows = (grid.rows ?? []).filter(row => row.name.includes(query));
    return rows.length && el("section", el("h2", grid.title), el("table.grid", el("thead", el("tr", el("th"), p.types.map(type => el("th", {scope: "col"}, type)))),
      el("tbody", rows.map(row => el("tr", el("th", {scope: "row"}, row.name), row.cells.map((cell, i) => gridCell(cell, row.name, p.types[i])))))));
  });
  return el("div.page",
    el("div.tools", select("CPU", state, "cpu", report.processors.flatMap(p => p.names.map(name => [name, name]))), search("Find an operation", state, results, draw),
      el("span", Object.entries(classes).map(([name, letter]) => [el("span.tag." + name, `${letter} ${name}`), " "]))),
    el("p.faint", `Features: ${p.features?.join(", ") || "none"}. Columns are its legal types. An underlined letter links to the rule.`), results);
}

const views = new Map([["summary", summaryView], ["source", sourceView], ["rules", rulesView], ["legality", legalityView]]);

function show() {
  const state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!views.has(state.view)) state.view = report.hasProfile ? "summary" : "legality";
  const total = report.total, focused = document.activeElement?.id, scrolled = document.querySelector("aside")?.scrollTop;
  document.querySelector("header").replaceChildren(el("h1", report.target, el("span.faint", " rule coverage")),
    el("nav", [...views.keys()].map(view => current(link({view}, view[0].toUpperCase() + view.slice(1)), view === state.view))),
    report.hasProfile ? el("div.score", el("span.faint", `${number(total.fired)} of ${number(total.rules)}`), bar(total), el("b", share(total))) : el("span.faint", "no profile"));
  main.replaceChildren(views.get(state.view)(state));
  document.querySelector("aside")?.scrollTo(0, scrolled ?? 0);
  if (focused) document.getElementById(focused)?.focus();
  scrollTo(0, 0);
  const chosen = main.querySelector(".chosen");
  if (chosen) chosen.closest(".instances").scrollTop = chosen.offsetTop - 30;
  const line = document.getElementById("L" + state.line);
  if (line?.getBoundingClientRect().top > innerHeight / 2) line.scrollIntoView();
}

addEventListener("hashchange", show);
show();
