// An episode as the state after each of its steps, and those in words.
import { numberText } from "./elements.js";

export function momentsOf(run, data) {
  const [x, y, z] = run.start;
  const moments = [{ x, y, z, total: 0, prizes: [], heading: data.heading, kind: null }];
  for (const number of run.steps) {
    const kind = data.kinds[number];
    const last = moments.at(-1);
    const [dx, dy, dz] = kind.shift;
    moments.push({
      x: last.x + dx,
      y: last.y + dy,
      z: last.z + dz,
      total: last.total + kind.reward,
      prizes: kind.prizes.length ? [...last.prizes, ...kind.prizes] : last.prizes,
      heading: kind.heading,
      kind,
    });
  }
  return moments;
}

export function outcomeText(run, moments, data) {
  const name = run.number
    ? `Run ${numberText(run.number)} of ${numberText(data.total)}`
    : "The learned route";
  const where = `at step ${numberText(run.steps.length)}, at ${placeText(moments.at(-1))}`;
  return `${name} ${run.ending} ${where}, with reward ${run.reward}.`;
}

export function momentText(moments, step, data) {
  const now = moments[step];
  const { kind } = now;
  const parts = [`Step ${numberText(step)}: ${kind ? kind.action : "the start"}`];
  if (kind && kind.reward !== null) {
    parts[0] += `, reward ${numberText(kind.reward)} (${numberText(now.total)} so far)`;
  }
  parts.push(`At ${placeText(now)}${now.heading ? `, facing ${now.heading}` : ""}`);
  if (kind && kind.life !== null) parts.push(`Life ${kind.life} of 20`);
  if (data.prizes.length) parts.push(`${now.prizes.length} of ${data.prizes.length} prizes`);
  const nearest = zombiesAt(step, data).find(([x, z]) => Math.abs(x - now.x) + Math.abs(z - now.z) <= 2);
  if (nearest) parts.push(`A zombie is at x ${nearest[0]}, z ${nearest[1]}`);
  return `${parts.join(". ")}.`;
}

export function zombiesAt(step, data) {
  return data.patrols.map((lap) => lap[step % lap.length]);
}

function placeText({ x, y, z }) {
  return `x ${x}, z ${z}, height ${y}`;
}
