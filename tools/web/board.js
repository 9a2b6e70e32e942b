// The grid of cells, for a mouse, a finger or the keyboard.

import { element, percent } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
// Keeps a figurine from being drawn as an emoji.
const AS_TEXT = "\uFE0E";

const kindOf = (thing) => thing.kind.replace("THING_KIND_", "").toLowerCase();

// Undefined unless chance decides what the action deals.
function hitChance({ outcomes }) {
  if (outcomes.length < 2 || outcomes[0].damage === undefined) return undefined;
  return outcomes.reduce((rest, outcome) => rest - (outcome.damage ? 0 : outcome.probability), 1);
}

function describe(thing) {
  const kind = kindOf(thing);
  return [
    kind === "white" || kind === "black" ? `${kind} ${thing.name}` : thing.name,
    thing.maxHealth && `health ${thing.health ?? 0} of ${thing.maxHealth}`,
    thing.detail,
  ];
}

function draw(thing) {
  const kind = kindOf(thing);
  if (kind === "wall") return [];
  const isLetter = thing.symbol <= "~";
  const className = `thing ${kind} ${isLetter ? "letter" : ""}`;
  const symbol = element("span", { className }, isLetter ? thing.symbol : thing.symbol + AS_TEXT);
  if (!thing.maxHealth) return [symbol];
  const health = thing.health ?? 0;
  const badge = `health ${health < thing.maxHealth ? "hurt" : ""}`;
  return [symbol, element("span", { className: badge }, `${health}`)];
}

export class Board {
  #cells = [];
  #columns = 0;
  #flipped = false;
  #inView;

  // `pick` gets a cell's number, and `point` the description of the cell in view.
  constructor(root, { pick, point }) {
    Object.assign(this, { root, pick, point });
    root.addEventListener("keydown", (event) => this.#press(event));
  }

  #nameOf(cell) {
    const column = String.fromCharCode(97 + (cell % this.#columns));
    return `${column}${Math.floor(cell / this.#columns) + 1}`;
  }

  focus() {
    this.#cells.find((cell) => cell.tabIndex === 0)?.focus();
  }

  // `marks` has the legal `actions`, the `selected` cell, and the `recent` and `hinted` actions.
  show(scene, flipped, marks) {
    this.#lay(scene.columns, scene.rows, flipped);
    const things = new Map((scene.things ?? []).map((thing) => [thing.cell ?? 0, thing]));
    this.#cells.forEach((_, number) => this.#fill(number, things.get(number), marks));
  }

  // The cells stay while the grid does, so that the keyboard keeps its place.
  #lay(columns, rows, flipped) {
    const isLaid = columns === this.#columns && columns * rows === this.#cells.length;
    if (isLaid && flipped === this.#flipped) return;
    this.#columns = columns;
    this.#flipped = flipped;
    this.#cells = Array.from({ length: columns * rows }, (_, number) => this.#newCell(number));
    const lines = Array.from({ length: rows }, (_, row) => {
      const cells = this.#cells.slice(row * columns, (row + 1) * columns);
      return element("div", { role: "row" }, ...(flipped ? cells.reverse() : cells));
    });
    this.root.style.setProperty("--columns", columns);
    this.root.replaceChildren(...(flipped ? lines : lines.reverse()));
    this.root.lastChild.firstChild.tabIndex = 0;
  }

  #newCell(number) {
    const cell = element("div", { role: "gridcell", tabIndex: -1 });
    cell.id = `cell-${this.#nameOf(number)}`;
    cell.onclick = () => this.pick(number);
    cell.onpointerenter = () => this.#look(cell);
    cell.onfocus = () => {
      for (const other of this.#cells) other.tabIndex = other === cell ? 0 : -1;
      this.#look(cell);
    };
    return cell;
  }

  #look(cell) {
    this.#inView = cell;
    this.point(cell.ariaLabel);
  }

  #fill(number, thing, { actions, selected, recent, hinted }) {
    const cell = this.#cells[number];
    const touches = (action) => action?.fromCell === number || action?.toCell === number;
    const aimed = actions.filter(
      ({ fromCell, toCell }) => fromCell === selected && toCell === number && number !== selected,
    );
    const classes = {
      cell: true,
      dark: (number % this.#columns) % 2 === Math.floor(number / this.#columns) % 2,
      wall: thing && kindOf(thing) === "wall",
      movable: actions.some((action) => action.fromCell === number),
      selected: number === selected,
      target: aimed.length > 0,
      recent: recent.some(touches),
      hinted: touches(hinted),
    };
    cell.className = Object.keys(classes).filter((name) => classes[name]).join(" ");
    cell.replaceChildren(...(thing ? draw(thing) : []));

    const name = this.#nameOf(number);
    if (!cell.previousSibling) cell.append(element("span", { className: "row" }, name.slice(1)));
    if (!cell.parentNode.nextSibling) cell.append(element("span", { className: "column" }, name[0]));
    const chances = aimed.map(hitChance).filter((chance) => chance !== undefined);
    const odds = chances.length > 0 && percent(Math.max(...chances));
    if (odds) cell.append(element("span", { className: "odds" }, odds));
    const words = [name, ...(thing ? describe(thing) : [])];
    words.push(classes.target && "in reach", odds && `${odds} to hit`);
    cell.ariaLabel = words.filter(Boolean).join(", ");
    cell.ariaSelected = classes.selected;
    if (cell === this.#inView) this.point(cell.ariaLabel);
  }

  #press(event) {
    const number = this.#cells.indexOf(event.target);
    if (event.key === "Enter" || event.key === " ") {
      this.pick(number);
    } else if (event.key in ARROWS && !event.altKey) {
      const [right, up] = ARROWS[event.key].map((step) => (this.#flipped ? -step : step));
      const column = (number % this.#columns) + right;
      const isInside = column >= 0 && column < this.#columns;
      if (isInside) this.#cells[number + right + up * this.#columns]?.focus();
    } else {
      return;
    }
    event.preventDefault();
  }
}
