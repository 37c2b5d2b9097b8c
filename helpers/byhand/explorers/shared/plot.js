// Plots in SVG, drawn at the size they are shown so that their text never shrinks.
// A mark's `style` is a list of classes from explorer.css.

export function element(parent, tag, attributes = {}, text = "") {
  const made = parent.appendChild(document.createElement(tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

export function formatted(value, digits = 0) {
  if (!Number.isFinite(value)) return "undefined";
  const size = Math.abs(value).toFixed(digits);
  return value < 0 && Number(size) > 0 ? `−${size}` : size;
}

function ticks([low, high], most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = power * [1, 2, 5, 10].find((times) => (high - low) / (times * power) <= most);
  const digits = Math.max(0, -Math.floor(Math.log10(step)));
  const found = [];
  for (let count = Math.ceil(low / step); count * step <= high; count++) {
    found.push([count * step, formatted(count * step, digits)]);
  }
  return found;
}

const attributes = (values) =>
  Object.entries(values)
    .map(([name, value]) => `${name}="${Math.round(value * 10) / 10}"`)
    .join(" ");

// A shape at a place that does not exist, such as a line with no slope, is left out.
const shape = (tag, style, values, inside = "") =>
  Object.values(values).every(Number.isFinite)
    ? `<${tag} class="${style}" ${attributes(values)}>${inside}</${tag}>`
    : "";

export class Plot {
  // `x` and `y` are each {range, label}. An axis with no label is not drawn.
  constructor(parent, { x, y, height = 300, title }) {
    Object.assign(this, { x, y, height });
    const panel = element(parent, "span", { class: "bh-panel" });
    if (title) this.title = element(panel, "span", { class: "bh-title" }, title);
    this.box = element(panel, "span", { class: "bh-plot", style: `height: ${height}px` });
    this.picture = element(this.box, "span", { role: "img" });
  }

  // Apart from drawing, so that a redraw never waits for the page's layout.
  measure() {
    this.width = this.box.clientWidth || 300;
  }

  begin() {
    const longest = Math.max(...this.y.range.map((end) => formatted(end).length));
    this.left = this.y.label ? 32 + 7 * longest : 2;
    this.right = this.width - (this.x.label ? 14 : 2);
    this.top = 6;
    this.bottom = this.height - (this.x.label ? 42 : 2);
    this.marks = [];
    return this;
  }

  across(x) {
    const [low, high] = this.x.range;
    return this.left + ((x - low) / (high - low)) * (this.right - this.left);
  }

  down(y) {
    const [low, high] = this.y.range;
    return this.bottom - ((y - low) / (high - low)) * (this.bottom - this.top);
  }

  // The data at a pixel.
  valueAt(across, down) {
    const between = ([low, high], share) => low + share * (high - low);
    return {
      x: between(this.x.range, (across - this.left) / (this.right - this.left)),
      y: between(this.y.range, (this.bottom - down) / (this.bottom - this.top)),
    };
  }

  dots(points, style, radius = 5) {
    for (const { x, y } of points) {
      const place = attributes({ cx: this.across(x), cy: this.down(y), r: radius });
      this.marks.push(`<circle class="${style}" ${place} data-xy="${x} ${y}"/>`);
    }
  }

  segment(x1, y1, x2, y2, style) {
    const ends = { x1: this.across(x1), y1: this.down(y1), x2: this.across(x2), y2: this.down(y2) };
    this.marks.push(shape("line", style, ends));
  }

  line(at, style, [from, to] = this.x.range) {
    this.segment(from, at(from), to, at(to), style);
  }

  upright(x, style) {
    this.segment(x, this.y.range[0], x, this.y.range[1], style);
  }

  rectangle(x1, y1, x2, y2, style) {
    const [x, y] = [this.across(Math.min(x1, x2)), this.down(Math.max(y1, y2))];
    const width = this.across(Math.max(x1, x2)) - x;
    this.marks.push(shape("rect", style, { x, y, width, height: this.down(Math.min(y1, y2)) - y }));
  }

  // A square on the screen, with one side running from y1 to y2 at x.
  square(x, y1, y2, toTheLeft, style) {
    const side = Math.abs(this.down(y1) - this.down(y2));
    const corner = { x: this.across(x) - (toTheLeft ? side : 0), y: this.down(Math.max(y1, y2)) };
    this.marks.push(shape("rect", style, { ...corner, width: side, height: side }));
  }

  // Finish a drawing. The description is what a screen reader says of it.
  end(description) {
    const { left, top, width, height } = this;
    const inside = { width: this.right - left, height: this.bottom - top };
    const view = `${left} ${top} ${inside.width} ${inside.height}`;
    this.picture.setAttribute("aria-label", description);
    this.picture.innerHTML = `<svg ${attributes({ width, height })} aria-hidden="true">
      ${this.axes()}
      <svg class="bh-marks" ${attributes({ x: left, y: top, ...inside })} viewBox="${view}">
        ${this.marks.join("")}
      </svg>
    </svg>`;
  }

  axes() {
    const { left, right, top, bottom } = this;
    const rule = (x1, y1, x2, y2) => shape("line", "bh-axis", { x1, y1, x2, y2 });
    const parts = [];
    if (this.x.label) {
      parts.push(rule(left, bottom, right, bottom));
      for (const [value, text] of ticks(this.x.range, Math.max(3, (right - left) / 44))) {
        const x = this.across(value);
        parts.push(rule(x, bottom, x, bottom + 4), shape("text", "", { x, y: bottom + 17 }, text));
      }
      parts.push(shape("text", "bh-label", { x: (left + right) / 2, y: bottom + 36 }, this.x.label));
    }
    if (this.y.label) {
      parts.push(rule(left, top, left, bottom));
      for (const [value, text] of ticks(this.y.range, (bottom - top) / 32)) {
        const y = this.down(value);
        parts.push(rule(left - 4, y, left, y), shape("text", "bh-end", { x: left - 7, y: y + 4 }, text));
      }
      parts.push(shape("text", "bh-label bh-upright", { x: -(top + bottom) / 2, y: 13 }, this.y.label));
    }
    return parts.join("");
  }
}
