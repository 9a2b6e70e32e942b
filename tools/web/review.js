// The review of a finished game: how much of its result was mistakes, and how much luck.

import { call } from "./api.js";
import { element, percent, table } from "./dom.js";

const REVIEWER = "best:nodes=5000";
const PLIES_A_CALL = 32;

function signed(points) {
  const whole = Math.round(100 * points);
  return whole === 0 ? "0" : `${whole > 0 ? "+" : "−"}${Math.abs(whole)}`;
}

function chart(chances) {
  const shape = (tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const last = chances.length - 1;
  const picture = shape("svg", {
    viewBox: `0 -2 ${last} 104`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "Your winning chance, move by move",
  });
  const points = chances.map((chance, i) => `${i},${100 * (1 - chance)}`).join(" ");
  picture.append(shape("path", { d: `M0 50H${last}` }), shape("polyline", { points }));
  return picture;
}

function account(plies, points) {
  const sum = (term) => plies.reduce((total, ply) => total + term(ply), 0);
  const terms = [
    ["Your mistakes", sum((ply) => (ply.isYours ? ply.gain : 0))],
    ["Alea's mistakes", sum((ply) => (ply.isYours ? 0 : ply.gain))],
    ["Luck", sum((ply) => ply.luck)],
  ];
  const start = plies[0].chance;
  terms.push(["Not explained", points - start - sum((ply) => ply.gain + ply.luck)]);
  const rows = terms.map(([name, term]) => [name, signed(term)]);
  return table(["Your chance at the start", percent(start)], [...rows, ["Result", percent(points)]]);
}

function moveByMove(plies) {
  const rows = plies.map(({ isYours, step, best, gain, luck }, i) => [
    `${i + 1}. ${isYours ? "You" : "Alea"}: ${step}`,
    signed(gain) === "0" ? "" : best,
    ...[gain, luck].map((term) => (signed(term) === "0" ? "" : signed(term))),
  ]);
  const moves = table(["Move", "Better", "Mistake", "Luck"], rows);
  return element("details", {}, element("summary", {}, "Move by move"), moves);
}

// Every figure is from the person's side.
function seenBy(game, ply) {
  const { mover, step, best, startsBattle, whiteWinningChance, mistake = 0, whiteLuck = 0 } = ply;
  const isYours = mover === game.side;
  return {
    isYours,
    step,
    best,
    startsBattle,
    chance: game.yours(whiteWinningChance),
    gain: isYours ? -mistake : mistake,
    luck: game.side === "SIDE_WHITE" ? whiteLuck : -whiteLuck,
  };
}

export async function showReview(root, game, signal) {
  const plies = [];
  while (plies.length < game.plies.length) {
    root.replaceChildren(`Reviewing move ${plies.length + 1} of ${game.plies.length}`);
    const part = { agent: REVIEWER, firstPly: plies.length, mostPlies: PLIES_A_CALL };
    const answer = await call("AnalysisService/Review", { ...game.place, ...part }, signal);
    if (!answer.plies) throw new Error("the server's time limit is too short for a review");
    plies.push(...answer.plies.map((ply) => seenBy(game, ply)));
  }
  // The last battle of a run is the one that decided it.
  const battle = plies.findLastIndex((ply) => ply.startsBattle);
  const decisive = plies.slice(Math.max(battle, 0));
  const stake = battle < 0 ? "" : " in the last battle";
  root.replaceChildren(
    element("h3", {}, `Your winning chance${stake}, and what moved it`),
    chart([...decisive.map((ply) => ply.chance), game.yourPoints]),
    account(decisive, game.yourPoints),
    moveByMove(plies),
  );
}
