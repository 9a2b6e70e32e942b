// The page's controls, and the course of a game. It knows no rules: the server lists what is legal.

import { CallError, call, useToken } from "./api.js";
import { Board } from "./board.js";
import { byId, element } from "./dom.js";
import { Game } from "./game.js";
import { adviceOf, choiceButton, latestPlies, plyLine, statusOf } from "./panel.js";
import { showReview } from "./review.js";

const OPPONENT = "best:ms=200";
const ADVISER = "best:ms=400";
const STRENGTH = /[:,]strength=(\d+)/;

// What follows # in the address: game, side, level, and for that game its seed, agent and model.
const asked = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
const board = new Board(byId("board"), {
  pick,
  point: (words) => byId("about").replaceChildren(words),
});

let askedGame;
let game;
let task = new AbortController();
// The person may act. Then come the cell that is picked, the cell aimed at, and the hint.
let isOpen = false;
let selected;
let aimed;
let hint;

// Runs one piece of work in place of any that is under way.
async function run(work) {
  task.abort();
  const { signal } = (task = new AbortController());
  const main = document.querySelector("main");
  main.ariaBusy = true;
  byId("problem").hidden = true;
  try {
    await work(signal);
  } catch (error) {
    if (signal.aborted) return;
    const needsToken = error instanceof CallError && error.code === "unauthenticated";
    byId("sign-in").hidden = !needsToken;
    byId("problem").hidden = needsToken && !byId("token").value;
    byId("problem").firstChild.textContent = `That failed: ${error.message}.`;
    if (needsToken) byId("token").focus();
  }
  main.ariaBusy = false;
}

function resume(signal) {
  if (askedGame === undefined) return load(signal);
  return game ? advance(signal) : begin(signal);
}

async function load(signal) {
  const { games, defaultGame } = await call("RulesService/ListGames", {}, signal);
  const options = games.map(({ name, summary = "" }) => element("option", { value: name, title: summary }, name));
  askedGame = asked.get("game") ?? defaultGame;
  if (!games.some(({ name }) => name === askedGame)) options.push(new Option(askedGame, askedGame));
  byId("game").replaceChildren(...options);
  byId("game").value = askedGame;
  if (asked.get("side") === "black") byId("side").value = "SIDE_BLACK";
  const ownLevel = asked.has("agent") ? (asked.get("agent").match(STRENGTH)?.[1] ?? 100) : 50;
  byId("level").value = asked.get("level") ?? ownLevel;
  byId("level-shown").value = byId("level").value;
  await begin(signal, asked.get("seed") ?? undefined);
}

async function begin(signal, seed) {
  game = undefined;
  close();
  game = await Game.begin(byId("game").value, byId("side").value, seed, signal);
  await advance(signal);
}

// Nothing can be chosen until the next position has come.
function close() {
  isOpen = false;
  selected = aimed = hint = undefined;
  byId("choices").replaceChildren();
  enableButtons();
}

function enableButtons() {
  byId("hint").disabled = !isOpen;
  byId("undo").disabled = !game?.canUndo;
  byId("resign").disabled = !game || game.isOver;
}

function opponent() {
  const own = game.name === askedGame ? asked : new Map();
  const agent = (own.get("agent") ?? OPPONENT).replace(STRENGTH, "").replace(/^(\w+),/, "$1:");
  if (agent === "random") return { agent };
  const strength = `${agent.includes(":") ? "," : ":"}strength=${byId("level").value}`;
  return { agent: agent + strength, modelId: own.get("model") ?? "" };
}

// Plays on until the person has a decision to make, or the game is over.
async function advance(signal) {
  close();
  while (true) {
    await game.refresh(signal);
    const isForced = game.actions.length === 1 && game.actions[0].fromCell === undefined;
    isOpen = game.isYourTurn && !isForced;
    show();
    if (isOpen || game.isOver) break;
    const action = isForced ? game.actions[0] : (await game.analyse(opponent(), signal)).best;
    await game.play(action, false, signal);
  }
  if (!byId("review").hidden) await showReview(byId("review"), game, signal);
}

function choose(action) {
  close();
  show();
  board.focus();
  run(async (signal) => {
    await game.play(action, true, signal);
    await advance(signal);
  });
}

const between = (from, to) =>
  game.actions.filter(({ fromCell, toCell }) => fromCell === from && toCell === to);

// A second pick of a cell that was aimed at takes up the piece there.
function pick(cell) {
  if (!isOpen) return;
  const actions = cell === selected || cell === aimed ? [] : between(selected, cell);
  if (actions.length === 1 && !actions[0].label) return choose(actions[0]);
  aimed = actions.length > 0 ? cell : undefined;
  if (aimed === undefined) {
    const isMovable = game.actions.some((action) => action.fromCell === cell);
    selected = isMovable && cell !== selected ? cell : undefined;
  }
  show();
  if (aimed !== undefined) byId("choices").firstChild.focus();
}

// What the board cannot offer by itself, and the attacks, whose odds need words.
function choices() {
  if (aimed !== undefined) return between(selected, aimed);
  return game.actions.filter(({ fromCell, toCell, label, outcomes }) => {
    if (fromCell === undefined) return true;
    if (selected === undefined) return outcomes.length > 1 && !label;
    return fromCell === selected && (toCell === selected || (outcomes.length > 1 && !label));
  });
}

function show() {
  const latest = latestPlies(game);
  const moved = latest.filter((ply) => ply.action.fromCell !== undefined);
  byId("board").hidden = !game.scene;
  byId("drawing").hidden = Boolean(game.scene);
  byId("drawing").textContent = game.state.drawing;
  if (game.scene) {
    board.show(game.scene, game.side === "SIDE_BLACK", {
      actions: isOpen ? game.actions : [],
      selected,
      recent: moved.filter((ply) => ply.mover === moved.at(-1).mover).map((ply) => ply.action),
      hinted: hint?.best,
    });
  }
  byId("status").textContent = statusOf(game);
  byId("latest").replaceChildren(...latest.map((ply) => plyLine(game, ply)));
  byId("moves").replaceChildren(...game.plies.map((ply) => plyLine(game, ply)));
  byId("notes").textContent = (game.scene?.notes ?? []).join("\n");
  byId("advice").replaceChildren(...(hint ? adviceOf(game, hint) : []));
  byId("choices").replaceChildren(...(isOpen ? choices() : []).map((one) => choiceButton(one, choose)));
  byId("review").hidden = !game.isOver || game.plies.length === 0;
  enableButtons();
}

byId("setup").onsubmit = (event) => {
  event.preventDefault();
  run(askedGame === undefined ? load : begin);
};
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  useToken(byId("token").value);
  byId("sign-in").hidden = true;
  run(resume);
};
byId("retry").onclick = () => run(resume);
byId("level").oninput = () => (byId("level-shown").value = byId("level").value);
byId("hint").onclick = () =>
  run(async (signal) => {
    hint = await game.analyse({ agent: ADVISER, attacks: true }, signal);
    show();
  });
byId("undo").onclick = () => {
  game.undo();
  run(advance);
};
byId("resign").onclick = () => {
  game.resigned = true;
  run(advance);
};
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !isOpen) return;
  selected = aimed = undefined;
  show();
  board.focus();
});
window.onhashchange = () => location.reload();

run(load);
