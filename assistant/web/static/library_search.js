// The Library tab's search box. Emptying it clears the results.

export function start({ element, trigger }) {
  const box = element.querySelector("input");
  const search = () => trigger("submit", { query: box.value });
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  box.addEventListener("input", () => box.value || search());
}
