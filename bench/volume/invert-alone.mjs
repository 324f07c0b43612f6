// One inversion of the input on the command line, as far as an RMS or an iteration. It prints what the whole process took.
import * as m from 'mtflow';
import { dataOf } from '../section/chain.mjs';

const { goalRms = 0, lastIteration = Infinity, ...input } = JSON.parse(process.argv[2]);
let shape;

function onProgress({ done: iteration, message }) {
  shape ??= /^\d+ × \d+ × \d+/.exec(message)?.[0];
  const rms = Number(/RMS ([\d.]+)/.exec(message)?.[1]);
  if (!(rms <= goalRms || iteration >= lastIteration)) return;
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
  const peakMb = Math.round(maxRSS / 1024);
  console.log(JSON.stringify({ shape, iteration, seconds: process.uptime(), cpuSeconds, peakMb }));
  process.exit();
}

await dataOf(m.Invert3DAgent, input, { onProgress });
throw new Error('The inversion ended short of its goal.');
