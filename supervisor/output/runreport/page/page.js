"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const files = all(".file").map((element) => ({
  element,
  path: element.querySelector(".path").textContent.toLowerCase(),
  tags: new Set(element.dataset.tags.split(" ")),
}));
const chosen = { kind: "", rule: "" };

function filter() {
  const typed = byId("search").value.trim().toLowerCase();
  const wanted = Object.values(chosen).filter(Boolean);
  let shown = 0;
  for (const { element, path, tags } of files) {
    element.hidden = !path.includes(typed) || !wanted.every((tag) => tags.has(tag));
    shown += element.hidden ? 0 : 1;
  }
  byId("shown").textContent = `${shown.toLocaleString("en")} of ${files.length.toLocaleString("en")} shown`;
}

function toggle(group, tag) {
  chosen[group] = chosen[group] === tag ? "" : tag;
  for (const button of all(`[data-${group}]`)) {
    button.setAttribute("aria-pressed", String(button.dataset[group] === chosen[group]));
  }
  const rule = document.querySelector('[data-rule][aria-pressed="true"]');
  byId("rule").hidden = !rule;
  byId("rule").textContent = rule ? `${rule.textContent} ×` : "";
  filter();
}

if (files.length > 0) {
  for (const group of Object.keys(chosen)) {
    for (const button of all(`[data-${group}]`)) {
      button.addEventListener("click", () => toggle(group, button.dataset[group]));
    }
  }
  for (const { element } of files) {
    element.addEventListener("toggle", () => {
      const unbuilt = element.querySelector("noscript");
      if (unbuilt) unbuilt.outerHTML = unbuilt.textContent;
    });
  }
  byId("search").addEventListener("input", filter);
  byId("rule").addEventListener("click", () => toggle("rule", ""));
  byId("fold").addEventListener("click", () => {
    for (const { element } of files) element.open = false;
  });
  byId("filters").hidden = false;
  filter();
}
