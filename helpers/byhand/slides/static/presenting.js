// Moving through a deck, and keeping the speaker's window in step. This follows steps.js.
const { body, documentElement: root } = document;
const find = (selector) => document.querySelector(selector);
const hasNotes = Boolean(find(".speaker"));
const isSpeaker = hasNotes && location.search === "?speaker";
const clamp = (value, most) => Math.max(0, Math.min(value, most));
const inOverview = () => body.dataset.view === "overview";

let place = { slide: 0, step: 0, blanked: false };
let partner = isSpeaker ? window.opener : null; // the other window
let typedNumber = "";

function go(slide, step = 0, blanked = false) {
  display({ slide, step, blanked });
  tellPartner();
}

function tellPartner() {
  // A page opened from a file has no origin to name. A message holds only the place.
  partner?.postMessage({ deck: document.title, place }, "*");
}

function display(wanted) {
  const slide = clamp(wanted.slide, frames.length - 1);
  const hasTurned = slide !== place.slide;
  place = { ...wanted, slide, step: clamp(wanted.step, lastStep(frames[slide])) };
  frames.forEach((frame, at) => {
    frame.classList.toggle("current", at === slide);
    frame.classList.toggle("next", at === slide + 1);
    frame.querySelector(".slide").inert = at !== slide || inOverview();
    showStep(frame, at === slide ? place.step : 0);
  });
  // The browser leaves the focus on a hidden control until it next draws, and a slider keeps arrows.
  if (document.activeElement.closest("[inert]")) document.activeElement.blur();
  fitContent(frames[slide]);
  body.classList.toggle("blanked", place.blanked);
  body.style.setProperty("--progress", slide / Math.max(1, frames.length - 1));
  const hash = `#${slide + 1}${place.step ? `.${place.step}` : ""}`;
  if (location.hash !== hash) history.replaceState(null, "", hash);
  if (inOverview()) frames[slide].scrollIntoView({ block: "nearest" });
  if (isSpeaker) displayNotes(hasTurned);
}

function displayNotes(hasTurned) {
  const frame = frames[place.slide];
  const left = lastStep(frame) - place.step;
  const toCome = left ? `, ${left} more to show` : "";
  find(".place").textContent = `${place.slide + 1} of ${frames.length}${toCome}`;
  find(".said").replaceChildren(frame.querySelector(".notes").content.cloneNode(true));
  if (hasTurned) find(".script").scrollTop = 0;
}

function placeInAddress() {
  const [, slide = 1, step = 0] = /^#(\d+)(?:\.(\d+))?$/.exec(location.hash) ?? [];
  return { slide: slide - 1, step: Number(step), blanked: false };
}

// Any screen gets whichever of the two layouts it can show larger.
function resize() {
  const wide = Math.min(innerWidth / 1280, innerHeight / 720);
  const narrow = Math.min(innerWidth / 1024, innerHeight / 768);
  root.classList.toggle("narrow", !isSpeaker && narrow > wide);
  root.style.setProperty("--fit", isSpeaker ? wide : Math.max(wide, narrow));
  fitContent(frames[place.slide]);
}

const actions = {
  forward() {
    const { slide, step, blanked } = place;
    if (blanked) go(slide, step);
    else if (step < lastStep(frames[slide]) && !inOverview()) go(slide, step + 1);
    else actions.nextSlide();
  },
  back() {
    const { slide, step, blanked } = place;
    if (blanked) go(slide, step);
    else if (inOverview()) go(slide - 1);
    else if (step > 0) go(slide, step - 1);
    else if (slide > 0) go(slide - 1, Infinity);
  },
  nextSlide: () => place.slide + 1 < frames.length && go(place.slide + 1),
  previousSlide: () => go(place.slide - 1),
  first: () => go(0),
  last: () => go(frames.length - 1),
  blank: () => go(place.slide, place.step, !place.blanked),
  overview() {
    if (isSpeaker) return;
    body.dataset.view = inOverview() ? "show" : "overview";
    if (inOverview()) frames.forEach(fitContent);
    go(place.slide, place.step);
  },
  escape: () => (inOverview() ? actions.overview() : go(place.slide, place.step)),
  enter() {
    if (typedNumber) go(typedNumber - 1);
    if (inOverview()) actions.overview();
    else if (!typedNumber) actions.forward();
  },
  speaker() {
    if (!hasNotes || isSpeaker) return;
    if (partner && !partner.closed) partner.focus();
    else partner = window.open(`?speaker${location.hash}`, "_blank", "popup,width=1200,height=720");
  },
  fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
  help: () => find(".help").showModal(),
  restartTimer() {
    sessionStorage.setItem("started", Date.now());
    tick();
  },
};

const KEYS = {
  forward: ["ArrowRight", "ArrowDown", "PageDown", " "],
  back: ["ArrowLeft", "ArrowUp", "PageUp", "Backspace", "Shift+ "],
  nextSlide: ["Shift+ArrowRight"],
  previousSlide: ["Shift+ArrowLeft"],
  first: ["Home"],
  last: ["End"],
  enter: ["Enter"],
  escape: ["Escape"],
  blank: ["b", "B", "."],
  overview: ["o", "O"],
  speaker: ["s", "S"],
  fullScreen: ["f", "F", "F5"], // F5 is a clicker's play button
  help: ["?"],
};
const actionFor = (key) => Object.keys(KEYS).find((name) => KEYS[name].includes(key));

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const pressesControl = /^(Enter| )$/.test(key) && target.matches("button, summary, select, a");
  if (event.ctrlKey || event.metaKey || event.altKey || pressesControl || find(".help").open) return;
  const action = (event.shiftKey && actionFor(`Shift+${key}`)) || actionFor(key);
  if (action) {
    event.preventDefault();
    actions[action]();
  }
  if (key !== "Shift") typedNumber = /^\d$/.test(key) ? typedNumber + key : "";
});

addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-action]");
  const option = target.closest(".options [data-step]");
  if (button) {
    if (detail) button.blur(); // or Space would press it again
    actions[button.dataset.action]();
  } else if (inOverview() && target.closest(".frame")) {
    go(frames.indexOf(target.closest(".frame")));
    actions.overview();
  } else if (option) {
    go(place.slide, Number(option.dataset.step));
  }
});

let touchedAt = null;
addEventListener("touchstart", ({ touches }) => (touchedAt = touches.length === 1 ? touches[0] : null));
addEventListener("touchend", ({ changedTouches: [end] }) => {
  const across = touchedAt ? end.clientX - touchedAt.clientX : 0;
  const isSwipe = touchedAt && Math.abs(across) > Math.max(50, Math.abs(end.clientY - touchedAt.clientY));
  if (isSwipe && !inOverview() && visualViewport.scale <= 1) actions[across < 0 ? "forward" : "back"]();
  touchedAt = null;
});

let stillness;
addEventListener("mousemove", ({ target }) => {
  body.classList.toggle("pointing", !target.closest?.(".is-explorer"));
  clearTimeout(stillness);
  if (!target.closest?.(".toolbar")) stillness = setTimeout(() => body.classList.remove("pointing"), 1500);
});

addEventListener("message", ({ data, source }) => {
  if (data?.deck !== document.title || !hasNotes) return;
  if (source !== partner && source.opener !== window) return;
  if (data.place) display(data.place);
  else if (source !== partner) {
    partner = source; // this window was reloaded, and the speaker's has found it again
    tellPartner();
  }
});

function tick() {
  const seconds = Math.floor((Date.now() - sessionStorage.getItem("started")) / 1000);
  find(".elapsed").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  find(".clocks time").textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
  partner?.postMessage({ deck: document.title }, "*");
}

addEventListener("hashchange", () => {
  display(placeInAddress());
  tellPartner();
});
addEventListener("resize", resize);
addEventListener("beforeprint", () => {
  root.classList.remove("narrow");
  for (const frame of frames) showStep(frame, printedStep(frame));
});
addEventListener("afterprint", () => {
  resize();
  display(place);
});

if (isSpeaker) {
  body.dataset.view = "speaker";
  if (!sessionStorage.getItem("started")) actions.restartTimer();
  tick();
  setInterval(tick, 500);
}
display(placeInAddress());
resize();
document.fonts.ready.then(resize);
