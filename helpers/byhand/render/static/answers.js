// Take an answer, and look up its verdict in the table that lookup.py made from the key.
const byhandAnswers = (() => {
  const HEADLINES = { right: "✓ Right.", nearly: "≈ Nearly.", wrong: "✗ Not yet.", blank: "○ Not answered yet." };
  const NUMBER = /^([-+]?)([\d.,]*\d[\d.,]*)(?:(?:e|[x×*·]10(?:\^|\*\*))\(?([-+]?\d+)\)?)?$/;
  let mounted = 0;

  // The numbers that some text may stand for. "1,234" has two readings, and most text has none.
  function readings(typed) {
    const text = typed.replace(/[⁺⁻⁰¹²³⁴-⁹]+/g, "^$&").normalize("NFKC").toLowerCase().trim()
      .replace(/[−‐-―]/g, "-").replace(/(\d)[ '’](?=\d{3}(?!\d))/g, "$1").replace(/%$/, "");
    if (/[\d.,]\s+[\d.,]/.test(text)) return []; // two numbers
    const [top, bottom = [1], extra] = text.replace(/\s/g, "").split("/").map(decimals);
    return extra ? [] : top.flatMap((a) => bottom.map((b) => a / b)).filter(Number.isFinite);
  }

  function decimals(text) {
    const [, sign, digits, power = 0] = NUMBER.exec(text) ?? [];
    const plain = [];
    if (/^\d*[.,]?\d*$/.test(digits)) plain.push(digits.replace(",", "."));
    if (/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits)) plain.push(digits.replaceAll(",", ""));
    if (/^[1-9]\d{0,2}(\.\d{3})+(,\d*|\.\d{3})$/.test(digits)) plain.push(digits.replaceAll(".", "").replace(",", "."));
    return plain.map((number) => Number(`${sign}${number}e${power}`));
  }

  function verdictAt(key, position) {
    const [status, code, sentences, names] = key.verdicts[position];
    const texts = (positions) => positions.map((at) => key.texts[at]);
    return { status, code, html: texts(sentences).join(""), mistakes: texts(names) };
  }

  function lookUp(key, { table: tables, slips }, values, prefix) {
    const ends = values.map((value) => Number(value.toPrecision(key.digits))).sort((a, b) => a - b);
    const verdict = verdictAt(key, ends.reduce((table, value) => {
      const [edges, entries] = tables[table];
      const below = edges.filter((edge) => edge < value).length;
      return entries[2 * below + (edges[below] === value)];
    }, tables.length - 1));
    return slips?.open.includes(verdict.code) ? amongSlips(key, slips, ends[0], verdict, prefix) : verdict;
  }

  // In the marker's order: the slips that are named, then "within 1%", then the first that is suggested.
  function amongSlips(key, { columns: [values, margins, sure, verdicts, fair, suggestions], near, most, also }, given, otherwise, prefix) {
    function fits(value, margin, fewest) {
      const room = value ? margin * Math.abs(value) : 1e-9;
      let isFound = value - room <= given && given <= value + room;
      for (let digits = fewest; digits <= most; digits++) {
        isFound ||= [1 - 1e-10, 1 + 1e-10].some((nudge) => Number((value * nudge).toPrecision(digits)) === given);
      }
      return isFound;
    }
    const close = verdicts.filter((_, at) => fits(values[at], margins[at], sure[at])).map((position) => verdictAt(key, position));
    const named = close.filter(({ code }) => code === "slip");
    if (named.length) {
      const messages = new Set(named.map(({ html }) => html.slice(prefix.length)));
      return { ...named[0], html: prefix + [...messages].join(also), mistakes: named.flatMap(({ mistakes }) => mistakes) };
    }
    if (otherwise.code === "close") return otherwise;
    const loose = suggestions.find((_, at) => fits(values[at], near, fair[at]));
    return close[0] ?? (loose === undefined ? otherwise : verdictAt(key, loose));
  }

  const unmarked = (code, html) => ({ status: "blank", code, html, mistakes: [] });

  function markPart(key, part, texts, prefix) {
    if (texts.some((text) => !text.trim())) {
      const advice = { choice: "Choose one of the options.", select_all: "Tick every option that is true.", interval: "Give both ends of the interval." };
      return unmarked("blank", prefix + (advice[part.kind] ?? "Type your answer first."));
    }
    if (part.kind === "select_all") {
      const position = new Map(part.table).get(texts[0]);
      return position === undefined ? markPart(key, part, [""], prefix) : verdictAt(key, position);
    }
    if (part.kind === "choice" || part.kind === "word") {
      const word = texts[0].toLowerCase().replace(/^[\s(."'“‘]+|[\s)."'”’]+$/g, "").replace(/\s+/g, " ");
      const position = new Map(part.table).get(word) ?? part.other;
      return position === undefined ? unmarked("blank", `${prefix}Choose one of the options.`) : verdictAt(key, position);
    }
    const [lows, highs] = texts.map(readings);
    const answers = lows.flatMap((low) => highs?.map((high) => [low, high]) ?? [[low]]);
    if (!answers.length) {
      const advice = /</.test(texts) ? "That is how to report a small value in words. Here, give the number itself."
        : "This cannot be read as a number. Give one such as −1.25 or 3e-5, with no units or working.";
      return unmarked("unreadable", prefix + advice);
    }
    const verdicts = answers.map((values) => ({ ...lookUp(key, part, values, prefix), values }));
    if (verdicts.length === 1) return verdicts[0];
    // A comma may be a decimal point or mark thousands. Take the reading that the key knows best.
    const best = verdicts.find(({ status }) => status === "right") ?? verdicts.find(({ status }) => status === "nearly")
      ?? verdicts.find(({ code }) => !["unrecognised", "impossible"].includes(code)) ?? verdicts[0];
    return { ...best, html: `${best.html} (Read as ${best.values.join(" to ")}.)` };
  }

  // `typed` holds the text of each field, in order. An interval has two.
  function mark(key, typed) {
    const left = [...typed];
    const verdicts = key.parts.map((part, at) => markPart(
      key, part, left.splice(0, part.kind === "interval" ? 2 : 1), key.parts.length > 1 ? `Blank ${at + 1}: ` : "",
    ));
    const part = verdicts.findIndex(({ status }) => status !== "right");
    return part < 0 ? verdictAt(key, key.right) : { ...verdicts[part], part };
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const optionText = (option) => (option.length === 1 ? `(${option})` : option);

  function textField() {
    // No inputmode: an iPhone's number pad has no minus sign.
    const field = element("input", { type: "text", autocomplete: "off", spellcheck: false, maxLength: 60 });
    field.setAttribute("autocapitalize", "off");
    return field;
  }

  // A radio button or a tick box for each option: beside its words if the question lists them, or else in a row.
  function addOptions(question, form, part) {
    const lists = question.querySelectorAll("ul.options");
    const items = [...(lists[lists.length - 1]?.children ?? [])];
    const isMany = part.kind === "select_all";
    const options = part.options ?? part.table.map(([value]) => value);
    const isListed = items.length === options.length
      && items.every((item, at) => item.textContent.trim().startsWith(`(${options[at]})`));
    const group = isListed ? items[0].parentNode : form.appendChild(element("div", { className: "answer-options" }));
    group.setAttribute("role", isMany ? "group" : "radiogroup");
    group.setAttribute("aria-label", isMany ? "Your answer: tick every true option" : "Your answer");
    const inputs = options.map((value, at) => {
      const input = element("input", { type: isMany ? "checkbox" : "radio", name: form.id, value });
      if (isListed) {
        items[at].setAttribute("role", "none");
        items[at].append(element("label", {}, input, element("div", {}, ...items[at].childNodes)));
      } else group.append(element("label", {}, input, optionText(value)));
      return input;
    });
    return {
      inputs,
      get value() { return inputs.filter(({ checked }) => checked).map(({ value }) => value).join(""); },
      set value(chosen) { for (const input of inputs) input.checked = isMany ? chosen.includes(input.value) : chosen === input.value; },
    };
  }

  // Each blank's field goes in its sentence, if the question has one.
  function addFields(question, form, key) {
    const hasBlanks = key.parts.length > 1;
    if (!hasBlanks && ["choice", "select_all"].includes(key.parts[0].kind)) return [addOptions(question, form, key.parts[0])];
    return key.parts.flatMap((part, at) => {
      const names = part.kind === "interval" ? ["From", "to"] : [hasBlanks ? `Blank ${at + 1}` : "Your answer"];
      const blank = [...question.querySelectorAll(".blank")].find(({ textContent }) => textContent === `[${at + 1}]`);
      return names.map((name) => {
        const field = part.kind !== "choice" ? textField()
          : element("select", {}, new Option(`[${at + 1}]`, ""), ...part.table.map(([value]) => new Option(optionText(value), value)));
        if (blank) {
          field.setAttribute("aria-label", name);
          field.setAttribute("placeholder", `[${at + 1}]`);
          blank.classList.add("filled");
          blank.before(field);
        } else form.append(element("label", {}, element("span", {}, name), field));
        return field;
      });
    });
  }

  // Make a question answerable. `question` holds its prompt and, at the end, an empty .answer-box.
  // It is sent "answer-changed" and "answer-checked" events, whose detail is { typed, verdict }.
  function mount(question, key = JSON.parse(question.querySelector(".answer-box > script").textContent)) {
    const form = element("form", { id: `answer-${++mounted}`, noValidate: true });
    const feedback = element("p", { className: "answer-feedback", id: `${form.id}-feedback` });
    feedback.setAttribute("role", "status");
    const fields = addFields(question, form, key);
    form.append(element("button", { type: "submit" }, "Check"));
    question.querySelector(".answer-box").append(form, feedback);

    const typed = () => fields.map((field) => field.value);
    const send = (name, verdict) => question.dispatchEvent(new CustomEvent(name, { bubbles: true, detail: { typed: typed(), verdict } }));
    function show(verdict) {
      feedback.dataset.status = verdict?.status ?? "";
      const headline = verdict?.code === "unreadable" ? "○ Not marked." : HEADLINES[verdict?.status];
      feedback.innerHTML = verdict ? `<strong>${headline}</strong> ${verdict.html}` : "";
      return verdict;
    }
    for (const input of fields.flatMap((field) => field.inputs ?? field)) {
      input.classList.add("answer-field");
      input.setAttribute("form", form.id);
      input.setAttribute("aria-describedby", feedback.id);
      input.addEventListener("input", () => send("answer-changed", show()));
    }
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      send("answer-checked", show(mark(key, typed())));
      feedback.scrollIntoView({ block: "nearest" }); // Check may be the last thing on the screen
    });
    return {
      // Put back what was typed, and its verdict if it had been checked. This sends no event.
      restore(texts = [], isChecked = false) {
        fields.forEach((field, at) => (field.value = texts[at] ?? ""));
        return show(isChecked ? mark(key, typed()) : undefined);
      },
    };
  }

  return { mount, mark, readings, element };
})();
