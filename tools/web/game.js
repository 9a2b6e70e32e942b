// A game under way. The server keeps nothing of it, so each call carries its past.

import { call } from "./api.js";

const WHITE_POINTS = { RESULT_WHITE_WINS: 1, RESULT_BLACK_WINS: 0, RESULT_DRAW: 0.5 };

export class Game {
  // Each has its `mover`, `action` and `outcome`, and `chosen` if the person picked it.
  plies = [];
  resigned = false;
  state = {};
  actions = [];
  scene = undefined;
  #session = crypto.getRandomValues(new Uint32Array(4)).join("-");

  // `started` is the answer of NewGame.
  constructor(name, side, started) {
    this.name = name;
    this.side = side;
    this.seed = started.seed ?? "0";
    this.start = started.state.position;
  }

  static async begin(name, side, seed, signal) {
    const started = await call("RulesService/NewGame", { game: { name }, seed }, signal);
    return new Game(name, side, started);
  }

  get place() {
    const history = this.plies.map((ply) => ply.outcome.step);
    return { game: { name: this.name }, position: this.start, history };
  }

  get isOver() {
    return this.resigned || this.state.result !== undefined;
  }

  get isYourTurn() {
    return !this.isOver && this.state.toAct === this.side;
  }

  // Of a game that is over.
  get yourPoints() {
    return this.resigned ? 0 : this.yours(WHITE_POINTS[this.state.result]);
  }

  get canUndo() {
    return this.resigned || this.plies.some((ply) => ply.chosen);
  }

  // Turns White's winning chance into the person's.
  yours(whiteChance = 0) {
    return this.side === "SIDE_WHITE" ? whiteChance : 1 - whiteChance;
  }

  async refresh(signal) {
    const listed = await call("RulesService/ListActions", { ...this.place, scene: true }, signal);
    this.state = listed.state;
    this.actions = listed.actions ?? [];
    this.scene = listed.scene;
  }

  // The seed fixes the dice, so taking a move back does not buy another roll.
  async play(action, chosen, signal) {
    const request = { ...this.place, action: action.action, seed: this.seed };
    const { outcome } = await call("RulesService/ApplyAction", request, signal);
    this.plies.push({ mover: this.state.toAct, action, outcome, chosen });
  }

  // Goes back to before the person's last decision.
  undo() {
    if (!this.resigned) this.plies.length = this.plies.findLastIndex((ply) => ply.chosen);
    this.resigned = false;
  }

  async analyse(options, signal) {
    const request = { ...this.place, seed: this.seed, session: this.#session, brief: true, ...options };
    const { analysis } = await call("AnalysisService/Analyse", request, signal);
    return { ...analysis, best: this.actions.find((action) => action.action === analysis.best) };
  }
}
