// Shows steps that were trained, drawn and written out beforehand. Nothing is computed here.
//
// A scene has a caption, the titles of its pictures, its steps and the place of the opening one.
// A step that is a `beat` tells part of the next one.
// A number in place of a text is an index into `pieces`. A picture is either the pieces of an SVG
// in the light theme, or an image for each theme. Each theme lists its `drawn` colours alike.
"use strict";

const { scenes, pieces, themes } = JSON.parse(document.getElementById("lesson").textContent);
const PLAY_MILLISECONDS = 500;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const part = (id) => document.getElementById(id);
const themeName = () => themes.fixed || (prefersDark.matches ? "dark" : "light");
const lastPlace = () => scenes[scene].steps.length - 1;
const isWhole = (step) => !step.beat;
const nextWhole = () => scenes[scene].steps.findIndex((step, at) => at > place && isWhole(step));
const counted = (number) => number.toLocaleString("en");

let scene = 0;
let place = 0;
let player = null;

function address(picture) {
  if (!Array.isArray(picture)) return pieces[picture[themeName()]];
  const recoloured = (colour) =>
    themes[themeName()].drawn[themes.light.drawn.indexOf(colour)] || colour;
  const svg = picture
    .map((piece) => pieces[piece])
    .join("")
    .replace(/="(#[0-9a-f]{6})"/g, (_, colour) => `="${recoloured(colour)}"`);
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function written(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

function showStep(wanted) {
  place = Math.min(Math.max(wanted, 0), lastPlace());
  const { steps, titles } = scenes[scene];
  const step = steps[place];
  [part("plane"), part("side")].forEach((image, index) => {
    image.hidden = index >= titles.length;
    if (image.hidden) return;
    image.src = address(step.pictures[index]);
    image.alt = `${titles[index]} at step ${counted(step.number)}`;
  });
  part("equation").textContent = step.equation;
  part("status").textContent = step.status;
  part("why").textContent = pieces[step.why];
  part("lines").replaceChildren(
    ...step.lines.flatMap(([name, text, tone]) => [written("dt", name), written("dd", text, tone)]),
  );
  const invitation = "Press → to take one step. Its arithmetic appears here.";
  part("note").textContent = step.number || step.beat ? pieces[step.note] : invitation;
  part("arithmetic").hidden = !lastPlace();
  part("slider").value = place;
  part("slider").setAttribute("aria-valuetext", `Step ${counted(step.number)}`);
  part("start").disabled = part("back").disabled = place === 0;
  part("end").disabled = part("forward").disabled = place === lastPlace();
  if (place === lastPlace()) pause();
}

function showScene(wanted) {
  if (!scenes[wanted]) return;
  scene = wanted;
  const { caption, steps, opening } = scenes[scene];
  const [shown, all] = [steps.filter(isWhole).length - 1, steps.at(-1).number].map(counted);
  part("caption").textContent = caption;
  part("scenes").hidden = scenes.length === 1;
  part("scene").textContent = `${scene + 1} of ${scenes.length}`;
  part("previous-scene").disabled = scene === 0;
  part("next-scene").disabled = scene === scenes.length - 1;
  part("sampled").textContent = shown === all ? "" : `(a sample: ${shown} of the ${all} steps)`;
  part("slider").max = lastPlace();
  part("slider").disabled = part("play").disabled = !lastPlace();
  document.querySelectorAll("main, aside").forEach((pane) => pane.scrollTo(0, 0));
  seek(opening);
}

function seek(wanted) {
  pause();
  showStep(wanted);
}

function pause() {
  clearInterval(player);
  player = null;
  part("play").textContent = "Play";
}

function playOrPause() {
  if (player) return pause();
  player = setInterval(() => showStep(nextWhole()), PLAY_MILLISECONDS);
  part("play").textContent = "Pause";
  showStep(place === lastPlace() ? 0 : nextWhole());
}

function colourThePage() {
  const { style } = document.documentElement;
  style.colorScheme = themeName();
  for (const [name, colour] of Object.entries(themes[themeName()])) {
    if (typeof colour === "string") style.setProperty(`--${name}`, colour);
  }
}

const commands = [
  ["start", "Home", () => seek(0)],
  ["back", "ArrowLeft", () => seek(place - 1)],
  ["play", " ", playOrPause],
  ["forward", "ArrowRight", () => seek(place + 1)],
  ["end", "End", () => seek(lastPlace())],
  ["previous-scene", "PageUp", () => showScene(scene - 1)],
  ["next-scene", "PageDown", () => showScene(scene + 1)],
];
for (const [id, , command] of commands) {
  part(id).addEventListener("click", command);
  // As in the program, a click leaves the keyboard to the run.
  part(id).addEventListener("mousedown", (event) => event.preventDefault());
}
addEventListener("keydown", (event) => {
  const command = commands.find(([, key]) => key === event.key);
  const pressesAButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!command || pressesAButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  command[2]();
});
part("slider").addEventListener("input", (event) => seek(Number(event.target.value)));
prefersDark.addEventListener("change", () => {
  colourThePage();
  showStep(place);
});

colourThePage();
showScene(0);
