// The player's controls. They hold all of its state, so they cannot disagree with the picture.
import { dataOf } from "./elements.js";
import { momentsOf, momentText, outcomeText } from "./moments.js";
import { Stage } from "./stage.js";

const STEP_MILLISECONDS = 300;
const MOST_PLAYED_FRAMES = 300; // a longer episode is played several steps at a time

export function startPlayer(form) {
  const data = dataOf(form);
  const stage = new Stage(form, data);
  const { shown, run, step, near, back, play, forward, outcome, moment } = form.elements;
  let moments = [];
  let timer = null;

  function showRun() {
    const isRoute = shown.value === "route";
    const slid = data.runs[run.value - 1];
    const chosen = isRoute ? data.route : slid;
    pause();
    moments = momentsOf(chosen, data);
    stage.showRun(moments, isRoute);
    run.setAttribute("aria-valuetext", `Run ${slid.number}`);
    outcome.value = outcomeText(chosen, moments, data);
    step.max = chosen.steps.length;
    showStep(chosen.steps.length);
  }

  function showStep(number) {
    step.value = number; // the slider keeps it within the episode
    stage.showStep(step.valueAsNumber, near?.checked);
    moment.value = momentText(moments, step.valueAsNumber, data);
  }

  function stepBy(steps) {
    pause();
    showStep(step.valueAsNumber + steps);
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
    moment.setAttribute("aria-live", "polite");
  }

  function start() {
    const stride = Math.ceil(step.max / MOST_PLAYED_FRAMES);
    play.textContent = "Pause";
    moment.setAttribute("aria-live", "off"); // a screen reader could not keep up
    if (step.value === step.max) showStep(0);
    timer = setInterval(() => {
      showStep(step.valueAsNumber + stride);
      if (step.value === step.max) pause();
    }, STEP_MILLISECONDS);
  }

  form.addEventListener("input", ({ target }) => {
    if (target === run) form.querySelector("[value=run]").checked = true;
    if (target === step || target === near) stepBy(0);
    else showRun();
  });
  back.addEventListener("click", () => stepBy(-1));
  forward.addEventListener("click", () => stepBy(1));
  play.addEventListener("click", () => (timer === null ? start() : pause()));
  showRun();
}
