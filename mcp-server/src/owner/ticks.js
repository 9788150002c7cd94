// The search in a list of files, and its count of ticks.

/** @param {string} text */
function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

/** @param {Element} list */
function setUpTicks(list) {
  const boxes = /** @type {HTMLElement} */ (list.querySelector(".boxes"));
  const rows = [...boxes.querySelectorAll("label")];
  const count = /** @type {HTMLOutputElement} */ (list.querySelector("output"));
  const recount = () => {
    count.value = `${boxes.querySelectorAll(":checked").length} / ${rows.length}`;
  };
  boxes.addEventListener("change", recount);
  recount();

  const search = /** @type {HTMLInputElement | null} */ (list.querySelector("[type=search]"));
  list.querySelector(".tools")?.removeAttribute("hidden");
  search?.addEventListener("input", () => {
    // A list that shrank would move the buttons below it.
    boxes.style.height ||= `${boxes.offsetHeight}px`;
    const wanted = folded(search.value.trim());
    for (const row of rows) {
      row.hidden = !folded(row.dataset.paths ?? row.textContent ?? "").includes(wanted);
    }
  });

  for (const button of list.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      for (const row of rows.filter((row) => !row.hidden)) {
        /** @type {HTMLInputElement} */ (row.control).checked = button.value === "tick";
      }
      recount();
    });
  }
}

/** @param {ParentNode} root */
function setUpTicksIn(root) {
  for (const list of root.querySelectorAll(".ticks")) {
    setUpTicks(list);
  }
}

setUpTicksIn(document);
document.addEventListener("arrival", ({ target }) => setUpTicksIn(/** @type {Element} */ (target)));
