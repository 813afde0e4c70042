"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const files = all(".file").map((element) => ({
  element,
  path: element.querySelector(".path").textContent.toLowerCase(),
  tags: new Set(element.dataset.tags.split(" ")),
}));
const rules = all("[data-rule]");
const shownFiles = () => files.map((file) => file.element).filter((element) => !element.hidden);
// How many files a filter unfolds.
const openedByFilter = 5;

// The filters live in the history, so that Back and Forward bring the controls and the list along together.
let chosen = { path: "", kind: "", rule: "" };

function render() {
  const { path, kind, rule } = chosen;
  const remaining = kind === "left" || kind === "declined";
  const wanted = [kind, rule && remaining ? `left-${rule}` : rule].filter(Boolean);
  for (const file of files) {
    file.element.hidden = !file.path.includes(path.trim().toLowerCase()) || !wanted.every((tag) => file.tags.has(tag));
  }
  for (const group of ["kind", "rule"]) {
    for (const button of all(`[data-${group}]`)) {
      button.setAttribute("aria-pressed", String(button.dataset[group] === chosen[group]));
    }
  }
  const name = rules.find((button) => button.dataset.rule === rule)?.textContent;
  const about = rule && (remaining ? `: where ${name} remains` : `: only the changes for ${name}`);
  byId("search").value = path;
  byId("rule").hidden = !rule;
  byId("rule").textContent = `${name} ×`;
  byId("shown").textContent = `${shownFiles().length.toLocaleString("en")} of ${files.length.toLocaleString("en")} shown${about}`;
  // The style shows only the part of a file that the filter is about.
  byId("files").className = kind === "refused" || remaining ? `only-${kind}` : rule && "only-hits";
  highlight(byId("files"));
}

function highlight(within) {
  for (const note of all(".hit", within)) note.classList.remove("hit");
  for (const note of all(`[data-of="${chosen.rule}"]`, within)) note.classList.add("hit");
}

function choose(change) {
  chosen = { ...chosen, ...change };
  history.pushState(chosen, "");
  render();
  if (chosen.kind || chosen.rule) {
    for (const element of shownFiles().slice(0, openedByFilter)) element.open = true;
  }
}

// A link to a section makes an entry with no state, and leaves the filters as they are.
function restore() {
  chosen = history.state ?? chosen;
  history.replaceState(chosen, "");
  render();
}

function chooseRule(rule) {
  if (rule === chosen.rule) return choose({ rule: "" });
  choose({ rule, kind: files.some((file) => file.tags.has(rule)) ? "" : "left" });
  byId("rule").focus({ preventScroll: true });
  byId("files").scrollIntoView();
}

// The rules are one stop for the Tab key. The arrow keys move among them.
function makeTabStop(stop) {
  for (const button of rules) button.tabIndex = button === stop ? 0 : -1;
}

function findRules() {
  const typed = byId("rule-search").value.trim().toLowerCase();
  for (const button of rules) button.closest("tr").hidden = !button.textContent.toLowerCase().includes(typed);
  makeTabStop(rules.find((button) => !button.closest("tr").hidden));
}

function moveAmongRules(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const shown = rules.filter((button) => !button.closest("tr").hidden);
  const next = shown[shown.indexOf(event.target) + step];
  if (next) makeTabStop(next);
  next?.focus();
}

// Toggle events do not bubble, so they are caught on their way down.
document.addEventListener("toggle", ({ target }) => {
  const unbuilt = target.querySelector(":scope > noscript");
  if (!unbuilt) return;
  unbuilt.outerHTML = unbuilt.textContent;
  highlight(target);
}, true);

if (files.length > 0) {
  for (const button of all("[data-kind]")) {
    button.addEventListener("click", () => choose({ kind: chosen.kind === button.dataset.kind ? "" : button.dataset.kind }));
  }
  for (const { element } of files) {
    // Folded from its sticky header, a file would take the reader's place away with it.
    element.firstElementChild.addEventListener("click", () => {
      if (element.open && element.getBoundingClientRect().top < 0) element.scrollIntoView();
    });
  }
  byId("search").addEventListener("input", () => {
    history.replaceState({ ...chosen, path: byId("search").value }, "");
    restore();
  });
  byId("rule").addEventListener("click", () => {
    choose({ rule: "" });
    byId("search").focus();
  });
  byId("fold").addEventListener("click", () => files.forEach(({ element }) => element.open = false));
  byId("unfold").addEventListener("click", () => shownFiles().forEach((element) => element.open = true));
  byId("filters").hidden = false;
  addEventListener("popstate", restore);
  restore();
}

if (files.length > 0 && rules.length > 0) {
  for (const button of rules) button.addEventListener("click", () => chooseRule(button.dataset.rule));
  byId("rules").addEventListener("keydown", moveAmongRules);
  byId("rule-search").addEventListener("input", findRules);
  byId("rule-search").hidden = false;
  findRules();
}
