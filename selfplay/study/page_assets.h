#pragma once

// The fixed parts of our pages. A title follows the head. No data is ever put into the script: it
// reads the page.

#include <string_view>

namespace alea {

inline constexpr std::string_view kPageHead = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<style>
body { font: 16px/1.45 system-ui, sans-serif; color: #222; background: #fff;
  max-width: 70rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h2 { font-size: 1.15rem; margin: 2rem 0 0; }
h2 + p { margin: .2rem 0 .6rem; color: #555; }
svg { max-width: 100%; height: auto; }
table { border-collapse: collapse; }
th, td { text-align: left; padding: .2rem 1rem .2rem 0; border-bottom: 1px solid #ddd; }
th, td:nth-child(2), td:nth-child(3) { overflow-wrap: normal; }
summary { cursor: pointer; }
.verdict { font-size: 1.05rem; padding-left: 1.2rem; }
.verdict li { margin: .3rem 0; }
.rules { margin: .6rem 0; }
.rules pre { max-height: 24rem; overflow: auto; background: #f6f6f6; padding: .6rem; }
.games { display: flex; flex-wrap: wrap; gap: 1.5rem; }
figure { margin: .5rem 0; width: min-content; min-width: 22rem; font-size: .9rem; }
figure pre { width: 22rem; font-size: .75rem; line-height: 1.2; height: 30rem; overflow: auto; }
figure input { width: 14rem; vertical-align: middle; }
output { display: block; min-height: 3em; }
.board { display: grid; grid-auto-rows: 2.5rem; margin: .4rem 0; }
.board div { position: relative; background: #e8d5b0; font-size: 2rem; line-height: 2.5rem;
  text-align: center; color: #000; }
.board .dark { background: #b08a5f; }
.board .white { color: #fff; text-shadow: 0 0 2px #000, 0 0 1px #000, 0 0 1px #000; }
.board .touched { box-shadow: inset 0 0 0 3px #0072b2; }
.board small { position: absolute; right: 0; top: 0; padding: 0 2px; font-size: .7rem;
  line-height: 1.1; color: #fff; background: #b00; text-shadow: none; }
</style>
)html";

inline constexpr std::string_view kPageScript = R"html(<script>
const GLYPHS = { k: "\u265a", q: "\u265b", r: "\u265c", b: "\u265d", n: "\u265e", p: "\u265f" };

function drawBoard(view, position, caption) {
  const ranks = position.split(" ")[0].replace(/\d+/g, (n) => ".".repeat(n)).split("/");
  const files = ranks[0].length;
  const damage = new Map([...position.matchAll(/([a-l]\d+):(\d+)/g)].map((m) => [m[1], m[2]]));
  const touched = caption.split(" ")[3]?.match(/[a-l]\d+/g) ?? [];
  view.style.gridTemplateColumns = `repeat(${files}, 2.5rem)`;
  view.replaceChildren(...[...ranks.join("")].map((letter, i) => {
    const rank = ranks.length - Math.floor(i / files);
    const name = "abcdefghijkl"[i % files] + rank;
    const square = document.createElement("div");
    square.title = name;
    square.classList.toggle("dark", (rank + (i % files)) % 2 === 1);
    square.classList.toggle("white", /[A-Z]/.test(letter));
    square.classList.toggle("touched", touched.includes(name));
    // The selector keeps the pawn from becoming an emoji.
    const glyph = GLYPHS[letter.toLowerCase()] ?? letter.toUpperCase();
    if (letter !== ".") square.textContent = glyph + "\ufe0e";
    if (damage.has(name)) {
      square.appendChild(document.createElement("small")).textContent = "-" + damage.get(name);
    }
    return square;
  }));
}

for (const game of document.querySelectorAll("figure")) {
  const frames = game.querySelector("template").content.children;
  const view = game.querySelector(".view");
  const slider = game.querySelector("input");
  const show = () => {
    const { title, textContent } = frames[slider.valueAsNumber];
    game.querySelector("output").textContent = title;
    if (view.classList.contains("board")) drawBoard(view, textContent, title);
    else view.textContent = textContent;
  };
  slider.addEventListener("input", show);
  for (const button of game.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      slider.valueAsNumber += Number(button.value);
      show();
    });
  }
  show();
}
</script>
</html>
)html";

}  // namespace alea
