// `on` comes from workbench.js.
function complain(form, text) {
  document.querySelectorAll("main [role=alert]").forEach((old) => old.remove());
  if (!text) return;
  const alert = Object.assign(document.createElement("p"), { className: "message bad", role: "alert", textContent: text });
  form.querySelector(".actions").before(alert);
  alert.scrollIntoView({ block: "nearest" });
}

// The page that came back, or null once the reason is shown in the form.
async function send(form, address, submitter) {
  const request = { method: "POST", body: new FormData(form, submitter), redirect: "manual" };
  if (!form.enctype.startsWith("multipart")) request.body = new URLSearchParams(request.body);
  const reply = await fetch(address, request).catch(() => null);
  const page = new DOMParser().parseFromString((await reply?.text()) ?? "", "text/html");
  const accepted = reply?.ok || reply?.type === "opaqueredirect";
  complain(form, accepted ? "" : (page.querySelector("[role=alert]")?.textContent ?? form.dataset.offline));
  return accepted ? page : null;
}

on("submit", "form[data-next]", async (form, event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  if (await send(form, form.action, event.submitter)) location.assign(form.dataset.next);
  else form.ariaBusy = null;
});

on("change", "form[data-preview] [type=file]", async ({ form }) => {
  const columns = form.querySelector("#columns");
  columns.replaceChildren();
  const page = await send(form, form.dataset.preview);
  if (page) columns.replaceChildren(...page.querySelector("#columns").childNodes);
});

// Enter after a diagnosis opens the next field, so that a list is not sent half written.
on("keydown", "[name=diagnosis]", (field, event) => {
  const fields = [...field.form.querySelectorAll("[name=diagnosis]")];
  const next = fields[fields.indexOf(field) + 1];
  if (event.key !== "Enter" || !next || !field.value.trim()) return;
  event.preventDefault();
  next.focus();
});

on("keydown", "[name=message]", (field, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  field.form.requestSubmit();
});

// Each case has the same address, and must not open where the last one was left.
if (document.querySelector(".desk")) history.scrollRestoration = "manual";

// On a tablet, the keyboard would cover the case before it is read.
if (matchMedia("(pointer: fine)").matches) document.querySelector("[name=diagnosis]")?.focus({ preventScroll: true });

const transcript = document.querySelector(".transcript");
if (transcript) {
  const showLatest = () => (transcript.scrollTop = transcript.scrollHeight);
  new MutationObserver(showLatest).observe(transcript, { childList: true });
  new ResizeObserver(showLatest).observe(transcript);
}
