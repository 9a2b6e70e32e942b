// The words beside the board.

import { element, percent } from "./dom.js";

const MOST_OUTCOMES = 12;
const MOST_LATEST = 8;

function titleOf({ action, label }) {
  return label && label !== action ? `${label} (${action})` : action;
}

// `more` gives what else to say of the outcome with an index. Each then gets a line.
function oddsOf(outcomes, more) {
  if (outcomes.length > MOST_OUTCOMES) return `${outcomes.length} possible rolls`;
  return outcomes
    .filter((outcome) => outcome.description)
    .map((outcome, i) => `${percent(outcome.probability)} ${outcome.description}${more?.(i) ?? ""}`)
    .join(more ? "\n" : " · ");
}

export function statusOf(game) {
  if (game.resigned) return "You resigned";
  if (!game.isOver) return game.isYourTurn ? "Your move" : "Alea is thinking";
  return `${["You lose", "A draw", "You win"][2 * game.yourPoints]}: ${game.state.reason}`;
}

export function plyLine(game, { mover, action, outcome }) {
  const line = element("li", {}, `${mover === game.side ? "You" : "Alea"}: ${titleOf(action)}`);
  if (action.outcomes.length === 1) return line;
  const roll = element("b", { className: outcome.damage === 0 ? "miss" : "" }, outcome.description);
  line.append(", ", roll, ` (${percent(outcome.probability)})`);
  return line;
}

// The person's last decision, and what has happened since.
export function latestPlies(game) {
  const since = game.plies.findLastIndex((ply) => ply.chosen);
  return game.plies.slice(Math.max(since, 0)).slice(-MOST_LATEST);
}

export function choiceButton(action, choose) {
  const odds = action.outcomes.length > 1 ? [element("small", {}, oddsOf(action.outcomes))] : [];
  return element("button", { onclick: () => choose(action) }, titleOf(action), ...odds);
}

export function adviceOf(game, analysis) {
  const chance = (whiteValue = 0) => percent(game.yours((1 + whiteValue) / 2));
  const attacks = (analysis.attacks ?? []).map(({ action, whiteValue, outcomes }) => {
    const odds = oddsOf(
      outcomes.map((valued) => valued.outcome),
      (i) => `, then ${chance(outcomes[i].whiteValue)}`,
    );
    return element("p", {}, `${action} leaves you ${chance(whiteValue)}`, element("small", {}, odds));
  });
  const best = element("b", {}, titleOf(analysis.best));
  const stake = analysis.ofBattle ? " in battle" : "";
  const rest = `. Your winning chance${stake} is ${chance(analysis.whiteValue)}.`;
  return [element("p", {}, "Try ", best, rest), ...attacks];
}
