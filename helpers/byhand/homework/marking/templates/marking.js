// Show one answer at a time, and turn keys and clicks into changes for the store.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const preferences = new Shelf("byhand marking ");
const Store = { server: ServerStore, packet: PacketStore, copy: CopyStore }[data.mode];
const store = new Store(data, draw, warn);
let question;
let card; // undefined if nobody answered the question
let refusedMark; // the warning about it, which the next change takes down

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child));
  return made;
}

function button(text, action, properties = {}) {
  const onclick = () => {
    action();
    $("answer").focus({ preventScroll: true });
  };
  return element("button", { type: "button", onclick, ...properties }, text);
}

// Rebuilding a part that has not changed would take the focus, or a click, from the marker.
function rebuild(part, shows, build) {
  const key = JSON.stringify(shows);
  if (part.shows !== key) part.replaceChildren(...build().filter((child) => child));
  part.shows = key;
}

const notice = (...content) => element("p", { className: "notice" }, ...content);
const quiet = (text) => element("p", { className: "quiet" }, text);
const figure = (number) => String(+number.toFixed(6));
const markOf = (one) => store.marks(one)[0] ?? BLANK;
const isOverruled = (one) => one.overruled?.length === one.count;
const hasSeveral = (one) => store.marks(one).length > 1;
const canEdit = (one) => data.mode !== "copy" && one && !one.gone && !isOverruled(one);
const canMark = () => canEdit(card) && !hasSeveral(card);

function sumOf(ids) {
  const met = question.lines.filter((line) => ids.includes(line.id));
  return Math.min(met.reduce((sum, line) => sum + line.points, 0), question.outOf);
}

const pointsOf = (mark) => mark.typed ?? (mark.lines && sumOf(mark.lines));

function stateOf(one) {
  if (isOverruled(one)) return "marked";
  if (hasSeveral(one)) return one.disputed ? "disputed" : one.pending ? "unmarked" : "marked";
  return (markOf(one).typed ?? markOf(one).lines) === null ? "unmarked" : "marked";
}

const isOpen = (one) => stateOf(one) !== "marked";

// What is in the mark box: a number, null if it is empty, or NaN if it is no mark.
function typedMark() {
  const text = $("mark").value.trim().replace(",", ".");
  if (!text) return null;
  return /^(\d+\.?\d*|\.\d+)$/.test(text) && +text <= question.outOf ? +text : NaN;
}

function warn(text) {
  $("alert").textContent = text;
  $("alert").hidden = !text;
}

// Drawing

function draw() {
  for (const { name, cards } of data.questions) for (const one of cards) one.question = name;
  question = data.questions.find(({ name }) => name === question.name);
  // An answer that is replaced stays in view, or the next key would mark one not yet read.
  card = card ? (question.cards.find(({ answer }) => answer === card.answer) ?? { ...card, gone: true }) : question.cards[0];
  drawAnswer();
  drawChoices();
  drawControls();
  drawComments();
  drawProgress();
  if ($("worth")) drawWorth();
}

function drawAnswer() {
  const named = $("show-names")?.checked;
  const at = question.cards.indexOf(card);
  $("answer").className = card ? stateOf(card) : "";
  const shows = card && [placeOf(card), at, question.cards.length, card.names, card.overruled];
  rebuild($("answer"), [shows, named], () => {
    if (!card) return [element("p", {}, "There are no answers to this question.")];
    const shared = card.count > 1 ? ` ${card.count} students gave it, and one mark goes to all.` : "";
    const overruled = card.overruled?.map(figure).join(", ");
    const whom = isOverruled(card) ? "this" : `${card.overruled?.length} of them`;
    return [
      card.gone
        ? notice("This answer has just been replaced by later work. Press Enter to go on.")
        : quiet(`Answer ${at + 1} of ${question.cards.length}.${shared} ${named ? card.names.join("; ") : ""}`),
      card.stray && notice("No answer was recorded. This was found in cells that the student added or changed."),
      overruled && notice(`A row typed into marks.csv gives ${whom} ${overruled}, whatever is marked here.`),
      card.text && element("pre", { className: "prose", tabIndex: 0 }, card.text),
      ...card.figures.map((src) => element("img", { src, alt: "The student's figure" })),
      ...card.numbers.map(quiet),
    ];
  });
}

function drawChoices() {
  const marks = card ? store.marks(card) : [];
  const earlier = card && !marks.length && card.earlier;
  const offer = (mark, label) => {
    const points = pointsOf(mark);
    const met = question.lines.flatMap((line, at) => (mark.lines?.includes(line.id) ? at + 1 : []));
    const words = [
      points === null ? "No mark" : `${figure(points)} of ${question.outOf}`,
      met.length ? ` (line${met.length > 1 ? "s" : ""} ${met.join(", ")})` : "",
      mark.marker ? `, from ${mark.marker}` : "",
      mark.comment ? `: “${mark.comment}” ` : ". ",
    ];
    return element("p", {}, words.join(""), canEdit(card) && (points !== null || mark.comment) && button(label, () => change(mark)));
  };
  const shows = (marks.length > 1 || earlier) && [placeOf(card), marks, earlier, card.disputed, question.lines];
  rebuild($("choices"), shows, () => {
    if (!shows) return [];
    const heading = earlier
      ? "This answer has changed since it was marked."
      : card.disputed
        ? "This answer has two marks that differ, and no score until you choose."
        : "These students have different marks. Each keeps their own, unless you choose one for all.";
    const offers = earlier ? [offer(earlier, "Give it again")] : marks.map((mark) => offer(mark, "Use this"));
    return [element("div", { className: "notice" }, element("strong", {}, heading), ...offers)];
  });
}

function drawControls() {
  const mark = card && !hasSeveral(card) ? markOf(card) : BLANK;
  const points = pointsOf(mark);
  $("controls").disabled = !canMark();
  rebuild($("lines"), [question.name, question.lines], () =>
    question.lines.map((line, at) =>
      element(
        "label",
        {},
        at < 9 && element("kbd", {}, String(at + 1)),
        element("input", { type: "checkbox", onchange: () => toggle(line) }),
        element("span", { className: "wide" }, line.text),
        figure(line.points),
      ),
    ),
  );
  $("lines").querySelectorAll("input").forEach((box, at) => {
    box.checked = Boolean(mark.lines?.includes(question.lines[at].id));
  });
  // A box that is being typed in is left alone unless its mark has been changed elsewhere.
  const typing = document.activeElement === $("mark");
  if (!typing || (typedMark() !== points && typedMark() !== null && !Number.isNaN(typedMark()))) {
    $("mark").value = points === null ? "" : figure(points);
  }
  if ($("comment").value.trim() !== mark.comment) $("comment").value = mark.comment;
  const overrules = mark.lines && mark.typed !== null ? `, overruling the lines' ${figure(sumOf(mark.lines))}` : "";
  $("out-of").textContent = `of ${question.outOf}${overrules}`;
  const stands = points === null ? "" : ` The mark is still ${figure(points)}.`;
  const refusal = `${$("mark").value} is not a mark from 0 to ${question.outOf}.${stands}`;
  $("mark").setCustomValidity(Number.isNaN(typedMark()) ? refusal : "");
}

function drawComments() {
  const typing = document.activeElement === $("comment");
  const uses = new Map();
  for (const one of question.cards) {
    const { comment } = markOf(one);
    if (comment && canEdit(one) && !hasSeveral(one) && !(typing && one === card)) {
      uses.set(comment, (uses.get(comment) ?? 0) + one.count);
    }
  }
  const saved = [...uses].sort((first, second) => second[1] - first[1]);
  rebuild($("offered"), saved, () => saved.map(([comment]) => new Option(comment)));
  if (typing) return;
  rebuild($("comments"), saved, () =>
    saved.map(([comment, count]) =>
      element(
        "li",
        {},
        button(comment, () => canMark() && change({ comment }), { className: "wide" }),
        button(count > 1 ? `Change all ${count}` : "Change", () => reword(comment)),
      ),
    ),
  );
}

function drawProgress() {
  const done = ({ cards }) => cards.filter((one) => !isOpen(one)).length;
  for (const part of document.querySelectorAll("[data-question]")) {
    const its = data.questions.find(({ name }) => name === part.dataset.question);
    if (part.tagName !== "BUTTON") part.hidden = its !== question;
    else {
      part.lastElementChild.textContent = `${done(its)}/${its.cards.length}`;
      part.ariaCurrent = its === question ? "true" : null;
    }
  }
  rebuild($("strip"), question.cards.map(placeOf), () =>
    question.cards.map((_, at) => button("", () => show(question, question.cards[at]), { tabIndex: -1 })),
  );
  question.cards.forEach((one, at) => {
    const state = stateOf(one);
    const points = hasSeveral(one) ? null : pointsOf(markOf(one));
    const label = state === "disputed" ? "!" : points === null ? "" : String(+points.toFixed(1));
    const square = $("strip").children[at];
    if (square.textContent !== label) square.textContent = label;
    Object.assign(square, { className: state, ariaLabel: `Answer ${at + 1}, ${state} ${label}` });
    square.ariaCurrent = one === card ? "true" : null;
  });
  const disputed = data.questions.flatMap(({ name, cards }) => {
    const { length } = cards.filter((one) => stateOf(one) === "disputed");
    return length ? `${length} in ${name}` : [];
  });
  const toSettle = disputed.length ? ` With two marks, to settle: ${disputed.join(", ")}.` : "";
  const refusal = $("mark").validationMessage;
  const { text, trouble } = refusal ? { text: refusal, trouble: true } : store.status();
  const count = `${done(question)} of ${question.cards.length} marked.${toSettle}`;
  if ($("count").textContent !== count) $("count").textContent = count;
  if ($("state").textContent !== text) $("state").textContent = text;
  $("state").className = trouble ? "notice" : "";
}

function drawWorth() {
  const { name, lines, outOf } = question;
  rebuild($("worth"), [name, lines.map(({ id }) => id)], () => [
    ...lines.map(({ id, text }) => {
      const box = element("input", { type: "number", min: 0, max: outOf, step: "any", required: true });
      box.onchange = () => {
        if (!box.reportValidity()) return;
        store.setLinePoints({ question: name, line: id, seen: box.seen, points: box.valueAsNumber });
        box.seen = box.valueAsNumber;
      };
      return element("label", {}, element("span", { className: "wide" }, text), box);
    }),
    notice(),
  ]);
  $("worth").querySelectorAll("input").forEach((box, at) => {
    if (box !== document.activeElement) box.value = box.seen = lines[at].points;
  });
  const total = figure(lines.reduce((sum, line) => sum + line.points, 0));
  const textContent = `The lines add up to ${total}. The question is still out of ${outOf}.`;
  Object.assign($("worth").lastChild, { textContent, hidden: +total === outOf });
}

// Marking

function change(fields) {
  if ($("alert").textContent === refusedMark) warn("");
  store.change(card, fields);
  draw();
}

function score(lines, typed = null) {
  if (canMark()) change({ lines, typed, marker: $("marker").value.trim() });
}

// The ticks on this answer, without any for a line that the master no longer has.
const ticked = () => markOf(card).lines?.filter((id) => question.lines.some((line) => line.id === id)) ?? null;

function toggle({ id }) {
  const met = ticked() ?? [];
  score(met.includes(id) ? met.filter((other) => other !== id) : [...met, id]);
}

function reword(old) {
  const comment = prompt("Change this comment for everyone who has it:", old)?.trim();
  if (comment === undefined) return;
  for (const one of question.cards) {
    if (canEdit(one) && !hasSeveral(one) && markOf(one).comment === old) store.change(one, { comment });
  }
  draw();
}

function show(itsQuestion, one = itsQuestion.cards.find(isOpen)) {
  [question, card] = [itsQuestion, one];
  $("answer").focus({ preventScroll: true });
  draw();
}

function showNextOpen() {
  const after = (list, item) => [...list.slice(list.indexOf(item) + 1), ...list.slice(0, list.indexOf(item) + 1)];
  const next = after(question.cards, card).find(isOpen);
  const nextQuestion = after(data.questions, question).find(({ cards }) => cards.some(isOpen));
  if (next) show(question, next);
  else if (nextQuestion) show(nextQuestion);
  else $("finish")?.focus();
}

function step(by) {
  const { cards } = question;
  show(question, cards.at((cards.indexOf(card) + by) % cards.length));
}

const KEYS = {
  a: () => score(question.lines.map((line) => line.id)),
  0: () => score([]),
  Delete: () => score(null),
  Backspace: () => score(null),
  m: () => $("mark").focus(),
  c: () => $("comment").focus(),
  Enter: showNextOpen,
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
};

addEventListener("keydown", (event) => {
  const { key, code, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches("input:not([type=checkbox])")) {
    if (key === "Escape" || (key === "Enter" && target === $("marker"))) show(question, card);
    else if (key === "Enter" && $("controls").contains(target) && $("mark").reportValidity()) {
      event.preventDefault();
      showNextOpen();
    }
    return;
  }
  if (key === "Enter" && target.matches("button, summary, a")) return;
  // By its place too, since some keyboards need Shift for a digit.
  const pressed = code.match(/^Digit(\d)$/)?.[1] ?? (key.length === 1 ? key.toLowerCase() : key);
  const line = question.lines[pressed - 1];
  const action = line ? () => canMark() && toggle(line) : KEYS[pressed];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) action();
});

$("mark").onfocus = () => $("mark").select();
$("mark").oninput = () => (Number.isNaN(typedMark()) ? draw() : score(ticked(), typedMark()));
$("mark").onblur = () => {
  if ($("mark").validationMessage) warn((refusedMark = $("mark").validationMessage));
  setTimeout(draw);
};
$("comment").oninput = () => change({ comment: $("comment").value.trim() });
$("comment").onblur = () => setTimeout(draw);
$("alert").onclick = () => warn("");
$("marker").value = preferences.entries().get("marker") ?? "";
$("marker").oninput = () => preferences.set("marker", $("marker").value);
$("show-names")?.addEventListener("change", draw);

$("finish")?.addEventListener("click", () => {
  const marker = $("marker").value.trim();
  const nameless = data.mode === "packet" && !marker;
  warn(nameless ? "Type your name first, so that the instructor knows whose marks these are." : "");
  if (nameless) $("marker").focus();
  else store.finish(marker);
});

$("reopen")?.addEventListener("change", async ({ target }) => {
  warn("");
  const marker = await store.reopen(target.files[0]);
  $("marker").value ||= marker ?? "";
  target.value = "";
  show(question);
});

for (const tab of document.querySelectorAll("nav button")) {
  tab.onclick = () => show(data.questions.find(({ name }) => name === tab.dataset.question));
}

question = data.questions.find(({ name }) => name === data.start) ?? data.questions[0];
draw();
show(data.start ? question : (data.questions.find(({ cards }) => cards.some(isOpen)) ?? question));
