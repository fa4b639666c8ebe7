// Shows steps that were trained, drawn and written out beforehand. Nothing is computed here.
//
// A scene has its texts, its steps and the place of the opening one. An `action`, which "plays" or
// "steps", ends at the last of them. The `subject` lists the parts that the caption is about.
// A step that is a `beat` tells part of the next one, and its `words` describe its pictures.
// A number in place of a text is an index into `pieces`. A picture is either the pieces of an SVG
// in the light theme, or an image for each theme. Each theme lists its `drawn` colours alike.
"use strict";

const { scenes, pieces, themes } = JSON.parse(document.getElementById("lesson").textContent);
const PICTURES = ["plane", "side", "strip"];
const SETTINGS = ["change", "rule", "equation"];
const DETAILS = [...PICTURES, "legend", "why", "arithmetic", "note", ...SETTINGS, "sampled"];
const CHANGING = ["caption", "equation", "legend", "why", "arithmetic", "status"];
const NUMBER = /(∂\S+|(?:[ηγλR] = )?(?:[−+-]?\()?[−+-]?\d+(?:[.,]\d+)*(?:e[−+-]?\d+)?%?)/u;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const parts = Object.fromEntries([...document.querySelectorAll("[id]")].map((it) => [it.id, it]));
const part = (id) => parts[id];
const themeName = () => themes.fixed || (prefersDark.matches ? "dark" : "light");
const lastPlace = () => scene.steps.length - 1;
const isWhole = (step) => !step.beat;
const counted = (number) => number.toLocaleString("en");

let scene = scenes[0];
let place = 0;
let isAnswered = false; // In a scene without an action, only a press brings the conclusion.
let player = null;
let spokenCaption = null;

// The two buttons, which follow session/clicker.py.

const isPlainRun = () => scenes.length === 1 && !scene.action && !scene.conclusion;
const isConcluded = () => (scene.action ? place === lastPlace() : isAnswered || !scene.conclusion);
const neighbour = (by) => scenes[scenes.indexOf(scene) + by];

function nextCue() {
  const [here, ahead] = scene.steps.slice(place);
  if (isPlainRun() ? !ahead : isConcluded()) {
    return neighbour(1) ? ["Next scene", () => showScene(neighbour(1))] : ["The end", null];
  }
  if (!scene.action && scene.conclusion) return ["Answer", () => answer(true)];
  if (scene.action && player) return ["Skip ahead", () => seek(lastPlace())];
  if (scene.action === "plays") return ["Run it", play];
  const label = here.beat || ahead.beat ? "Next beat" : "Next step";
  const skips = ahead.number > here.number + 1;
  return [skips ? `On to step ${counted(ahead.number)}` : label, () => seek(place + 1)];
}

function backCue() {
  if (scene.action && (place || player)) {
    return () => seek(scene.action === "plays" || player ? 0 : place - 1);
  }
  if (!scene.action && scene.conclusion && isAnswered) return () => answer(false);
  if (neighbour(-1)) return () => showScene(neighbour(-1), true);
  return isPlainRun() && place ? () => seek(place - 1) : null;
}

function answer(wanted) {
  isAnswered = wanted;
  show();
}

function showScene(wanted, atItsEnd = false) {
  scene = wanted;
  isAnswered = atItsEnd;
  const { steps, sizes } = scene;
  const shown = steps.slice(1).filter(isWhole).length;
  const all = steps.at(-1).number - steps[0].number;
  const sample = `A sample: ${counted(shown)} of the ${counted(all)} steps.`;
  write("sampled", shown === all ? "" : sample);
  write("scene", scenes[1] ? `${scenes.indexOf(scene) + 1} of ${scenes.length}` : "");
  write("rule", scene.rule);
  write("change", scene.change);
  for (const name of PICTURES) {
    part(name).hidden = !sizes[name];
    part(name).style.setProperty("--width", sizes[name]?.[0]);
    part(name).style.setProperty("--height", sizes[name]?.[1]);
  }
  part("slider").max = lastPlace();
  part("stepping").hidden = !lastPlace();
  part("arithmetic").hidden = !steps.some((step) => step.lines.length);
  arrange();
  for (const id of ["main", "first", "second"]) part(id).scrollTo(0, 0);
  seek(atItsEnd && scene.action ? lastPlace() : scene.opening);
}

// Moving through a scene's steps.

function seek(wanted) {
  cancelAnimationFrame(player);
  player = null;
  place = Math.min(Math.max(wanted, 0), lastPlace());
  show();
}

// Each step is due at the time that its number gives, so a sample plays as long as its run.
function play() {
  if (!lastPlace()) return;
  if (place === lastPlace()) place = 0;
  const { steps, speed } = scene;
  const [from, began] = [steps[place].number, performance.now()];
  const tick = () => {
    const reached = from + (speed * (performance.now() - began)) / 1000;
    if (reached >= steps.at(-1).number + steps.at(-1).beat) return seek(lastPlace());
    player = requestAnimationFrame(tick);
    const due = steps.findLastIndex((step) => isWhole(step) && step.number <= reached);
    if (due <= place) return;
    place = due;
    show();
  };
  player = requestAnimationFrame(tick);
  show();
}

// Showing a step.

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

function made(tag, children, className = "") {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function withWholeNumbers(text) {
  const runs = text.split(NUMBER).map((run, at) => (at % 2 ? made("span", [run], "number") : run));
  return runs.filter(Boolean);
}

function write(id, text) {
  if (part(id).textContent !== text) part(id).replaceChildren(...withWholeNumbers(text));
}

function writeStep(step, concluded) {
  write("caption", (concluded && scene.conclusion) || scene.caption);
  part("caption").classList.toggle("conclusion", Boolean(concluded && scene.conclusion));
  write("equation", step.equation);
  const phrases = step.status.split(/(?<=·)  /).map((text) => made("span", withWholeNumbers(text)));
  part("status").replaceChildren(...phrases.flatMap((phrase) => [phrase, " "]));
  write("legend", pieces[step.legend]);
  write("why", pieces[step.why]);
  write("note", pieces[step.note]);
  part("lines").replaceChildren(
    ...step.lines.flatMap(([name, text, tone]) => [
      made("dt", withWholeNumbers(name)),
      made("dd", withWholeNumbers(text), tone),
    ]),
  );
}

function show() {
  const step = scene.steps[place];
  writeStep(step, isConcluded());
  for (const [name, picture] of Object.entries(step.pictures)) {
    Object.assign(part(name), { src: address(picture), alt: step.words[name] });
  }
  const [label, onwards] = nextCue();
  write("next", label);
  write("play", player ? "Pause" : "Play");
  part("slider").value = place;
  part("slider").setAttribute("aria-valuetext", `Step ${counted(step.number)}`);
  // A button that was really disabled would lose the keyboard's focus.
  const works = { next: onwards, back: backCue(), backward: place, forward: place < lastPlace() };
  for (const [id, can] of Object.entries({ ...works, play: true })) {
    part(id).setAttribute("aria-disabled", !can);
  }
  announce(step);
}

// A screen reader hears a new caption and what the step adds, but not the steps that play by.
function announce(step) {
  const caption = part("caption").textContent;
  const told = `${part("scene").textContent && `Scene ${part("scene").textContent}. `}${caption}`;
  const lines = step.newest.map((index) => step.lines[index].slice(0, 2).join(" "));
  const sentences = [told === spokenCaption ? "" : told, step.status, ...lines, pieces[step.why]];
  const ended = sentences.filter(Boolean).map((text) => text.trim().replace(/(?<=[^.?!])$/, "."));
  const text = player ? "Playing." : ended.join(" ").replaceAll("  ·  ", ", ");
  if (part("spoken").textContent !== text) part("spoken").textContent = text;
  if (!player) spokenCaption = told;
}

// Laying out a scene.

function share(first) {
  const second = [...new Set([...scene.subject, ...DETAILS])].filter((id) => !first.includes(id));
  part("first").replaceChildren(...first.map(part));
  part("second").replaceChildren(...second.map(part));
}

// Each text gets the room of its longest step, so that the pictures keep still.
function keepRoom() {
  const texts = CHANGING.map(part);
  for (const text of texts) text.style.minHeight = "";
  const heights = scene.steps.flatMap((step, at) =>
    (at ? [true] : [false, true]).map((concluded) => {
      writeStep(step, concluded);
      return texts.map((text) => text.getBoundingClientRect().height);
    }),
  );
  texts.forEach((text, index) => {
    text.style.minHeight = `${Math.max(...heights.map((row) => row[index]))}px`;
  });
}

// Upright, the first screen has the caption and its subject, and whatever else there is room for.
function arrange() {
  const { subject } = scene;
  const { main, first, caption } = parts;
  first.className = "";
  if (matchMedia("(orientation: landscape)").matches) {
    const isLow = matchMedia("(max-height: 480px)").matches;
    main.prepend(caption);
    const large = isLow && subject[0] === "side" ? "side" : "plane";
    share(isLow ? [large] : [...SETTINGS, large]);
    return keepRoom();
  }
  const overflows = () => first.scrollHeight > first.clientHeight;
  const wanted = ["caption", ...SETTINGS, ...subject];
  const squeeze = (how) => first.classList.toggle(how, overflows()) && keepRoom();
  const spare = (id) => {
    if (!overflows()) return;
    wanted.splice(wanted.indexOf(id), 1);
    share(wanted);
  };
  share(wanted);
  keepRoom();
  spare("equation");
  squeeze("crowded");
  ["change", "rule"].forEach(spare);
  ["cramped", "scrolls"].forEach(squeeze);
}

function colourThePage() {
  const { style } = document.documentElement;
  style.colorScheme = themeName();
  for (const [name, colour] of Object.entries(themes[themeName()])) {
    if (typeof colour === "string") style.setProperty(`--${name}`, colour);
  }
}

const commands = [
  ["next", "PageDown", () => nextCue()[1]?.()],
  ["back", "PageUp", () => backCue()?.()],
  ["backward", "ArrowLeft", () => seek(place - 1)],
  ["play", " ", () => (player ? seek(place) : play())],
  ["forward", "ArrowRight", () => seek(place + 1)],
  [null, "Home", () => seek(0)],
  [null, "End", () => seek(lastPlace())],
];
for (const [id, , command] of commands.filter(([id]) => id)) {
  part(id).addEventListener("click", command);
  // As in the program, a click leaves the keyboard to the run.
  part(id).addEventListener("mousedown", (event) => event.preventDefault());
}
// Space plays wherever the focus is, so that it never leaves a scene. Enter presses a button.
addEventListener("keydown", (event) => {
  const command = commands.find(([, key]) => key === event.key);
  if (!command || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  command[2]();
});
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
part("slider").addEventListener("input", (event) => seek(Number(event.target.value)));
addEventListener("resize", () => {
  arrange();
  writeStep(scene.steps[place], isConcluded());
});
prefersDark.addEventListener("change", () => {
  colourThePage();
  show();
});

colourThePage();
showScene(scene);
