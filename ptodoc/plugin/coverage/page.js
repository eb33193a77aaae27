(() => {
  const root = document.getElementById("ptodoc");
  const [op, lacks, gaps, count] = ["op", "lacks", "gaps", "count"].map(id => root.querySelector(`#ptodoc-${id}`));
  const [frame, twin] = [".frame", ".twin"].map(selector => root.querySelector(selector));
  const rows = [...root.querySelectorAll("tbody tr")];
  const folded = name => name.toLowerCase().replace(/[\s_-]/g, "");

  function filter() {
    const column = lacks.selectedIndex;
    for (const row of rows) {
      row.hidden = !folded(row.cells[0].textContent).includes(folded(op.value))
        || (column > 0 && !row.cells[column].querySelector(".no"))
        || (gaps.checked && row.classList.contains("whole"));
    }
    count.textContent = rows.filter(row => !row.hidden).length;
    fit();
    if (twin) twin.search = query();
  }

  // The address holds the filter, so that it can be shared, and survives a switch of language.
  function query() {
    const values = {op: op.value, lacks: lacks.value, gaps: gaps.checked ? "1" : ""};
    return new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  }

  // A theme's own header may float over the top of the frame. The column heads then stick below it.
  function clearHeader() {
    const floating = document.elementsFromPoint(innerWidth / 2, 1).filter(element =>
      !root.contains(element) && /fixed|sticky/.test(getComputedStyle(element).position));
    const bottoms = floating.map(element => element.getBoundingClientRect().bottom).filter(y => y < innerHeight / 3);
    const covered = Math.max(0, ...bottoms) - frame.getBoundingClientRect().top;
    frame.style.setProperty("--covered", `${Math.max(0, covered)}px`);
  }

  // Upright heads and smaller marks, where the columns would not fit otherwise.
  function fit() {
    frame.classList.remove("narrow");
    frame.classList.toggle("narrow", frame.scrollWidth > frame.clientWidth);
  }

  const asked = new URLSearchParams(location.search);
  op.value = asked.get("op") ?? "";
  lacks.selectedIndex = Math.max(0, [...lacks.options].findIndex(option => option.value === asked.get("lacks")));
  gaps.checked = asked.has("gaps");
  filter();
  for (const control of root.querySelectorAll(".bar > [hidden]")) control.hidden = false;
  for (const event of ["input", "change"]) {
    root.addEventListener(event, () => {
      filter();
      history.replaceState(history.state, "", Object.assign(new URL(location), {search: query()}));
    });
  }
  for (const event of ["load", "resize"]) addEventListener(event, fit);
  addEventListener("scroll", clearHeader, {capture: true, passive: true});
})();
