// Each change is kept in this browser until byhand confirms that it is on disk.
const answers = document.getElementById("answers");
const { question, points } = answers.dataset;
const cards = [...answers.querySelectorAll("article")];
const root = new URL("../../", location.href);
const unsaved = JSON.parse(localStorage.getItem(location.pathname) ?? "{}");
const RETRY_MS = 2000;
let queue = Promise.resolve();

const field = (card, name) => card.querySelector(`[name=${name}]`);
const typed = (card) => field(card, "mark").value.trim().replace(",", ".");
const isMarked = (card) => /^(\d+\.?\d*|\.\d+)$/.test(typed(card)) && +typed(card) <= +points;
const isInvalid = (card) => typed(card) !== "" && !isMarked(card);
const keyOf = (card) => `${card.dataset.student} ${card.dataset.answer}`;
const isSaved = () => Object.keys(unsaved).length === 0;
const remember = () => localStorage.setItem(location.pathname, JSON.stringify(unsaved));

function say(text, trouble = false) {
  const state = document.getElementById("state");
  state.textContent = text;
  state.className = trouble ? "notice" : "";
}

function show(card) {
  card.classList.toggle("done", isMarked(card));
  field(card, "mark").setCustomValidity(isInvalid(card) ? `A mark is from 0 to ${points}.` : "");
}

function count() {
  const marked = answers.querySelectorAll("article.done").length;
  document.getElementById("count").textContent = `${marked} of ${cards.length} marked.`;
}

function offerComments() {
  const written = new Set(cards.map((card) => field(card, "comment").value.trim()));
  written.delete("");
  document.getElementById("comments").replaceChildren(...[...written].map((c) => new Option(c)));
}

async function post(path, body) {
  const response = await fetch(new URL(path, root), { method: "POST", body }).catch(() => {
    throw new Error("byhand mark is not running. Start it again");
  });
  if (!response.ok) throw new Error(await response.text());
}

// One request at a time, so that an older value never lands after a newer one.
function save() {
  queue = queue.then(async () => {
    if (isSaved()) return;
    const sent = Object.entries(unsaved);
    try {
      await post("marks", JSON.stringify(sent.map(([, entry]) => entry)));
    } catch (error) {
      say(`Not saved: ${error.message}. Your marks wait in this browser until then.`, true);
      return;
    }
    for (const [key, entry] of sent) if (unsaved[key] === entry) delete unsaved[key];
    remember();
    if (isSaved()) say("All saved.");
  });
  return queue;
}

function goTo(card) {
  field(card, "mark").focus({ preventScroll: true });
  card.scrollIntoView({ block: "center" });
}

answers.addEventListener("input", ({ target }) => {
  const card = target.closest("article");
  const mark = isMarked(card) ? typed(card) : "";
  const comment = field(card, "comment").value;
  unsaved[keyOf(card)] = { ...card.dataset, question, mark, comment };
  remember();
  show(card);
  count();
  say("Saving…");
  save();
});

answers.addEventListener("change", offerComments);

answers.addEventListener("keydown", ({ key, target }) => {
  const card = target.closest("article");
  if (key !== "Enter" || !card || !field(card, "mark").reportValidity()) return;
  const at = cards.indexOf(card);
  const next = [...cards.slice(at + 1), ...cards.slice(0, at + 1)].find((one) => !isMarked(one));
  if (next) goTo(next);
  else (document.querySelector("[aria-current] + a") ?? document.getElementById("finish")).focus();
});

document.getElementById("finish").addEventListener("click", async () => {
  await save();
  if (!isSaved()) return;
  say("Updating…");
  try {
    await post("update");
    location.href = "../summary.html";
  } catch (error) {
    say(`Not updated: ${error.message}.`, true);
  }
});

addEventListener("beforeunload", (event) => isSaved() || event.preventDefault());
setInterval(save, RETRY_MS);

for (const card of cards) {
  const waiting = unsaved[keyOf(card)];
  for (const name of waiting ? ["mark", "comment"] : []) field(card, name).value = waiting[name];
  show(card);
}
count();
offerComments();
save();
const first = cards.find((card) => !isMarked(card));
if (first) goTo(first);
