// Conveniences only: the server checks everything again.
const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

on("submit", "form[method=post]", (form, event) => {
  const refused = form.dataset.confirm && !confirm(form.dataset.confirm);
  if (refused || form.ariaBusy) event.preventDefault();
  else if (!event.defaultPrevented) {
    form.ariaBusy = "true"; // a double click must not send it twice
    setTimeout(() => (form.ariaBusy = null), 5000);
  }
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));

// Reloading a page that shows a new link must not send its form again, which would end that link.
if (document.querySelector(".secret")) history.replaceState(null, "", document.querySelector(".tabs [aria-current]").href);

on("change", ".drop input", (input) => {
  const files = [...input.files];
  const size = files.reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity(size > input.dataset.most - 65536 ? input.dataset.tooLarge : "");
  input.nextElementSibling.textContent = files.map((file) => file.name).join(", ");
  input.reportValidity();
});

on("change", "form[data-submit-on-change]", (form) => form.requestSubmit());
on("click", "[data-back]", () => history.back());

on("click", "[data-copy]", async (button) => {
  const input = button.previousElementSibling;
  input.select();
  // Only HTTPS and localhost have the clipboard API.
  if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.copy;
});

on("keydown", "body", (_, event) => {
  const typing = event.target.matches("input, textarea, select");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.code.replace(/^(Key|Digit|Numpad)/, ""); // the same key in any layout
  document.querySelector(`[data-key~="${CSS.escape(key)}"]`)?.click();
});

// An element with data-poll is refreshed from its address; once the reply no longer has it, the page is reloaded.
async function poll() {
  const shown = document.querySelector("[data-poll]");
  if (!shown) return;
  const reply = await fetch(shown.dataset.poll || location.href).catch(() => null);
  if (reply) {
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("[data-poll]");
    if (!fresh) return location.reload();
    if (fresh.innerHTML !== shown.innerHTML) shown.replaceChildren(...fresh.childNodes);
  }
  setTimeout(poll, 1000);
}
setTimeout(poll, 500);
