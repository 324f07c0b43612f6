/** Markov chains over layered earths and their noise level, with parallel tempering (Sambridge 2014, GJI 196, 357). */
import type { KernelEarth, LayeredKernel } from '../../kernels/layered';
import { Likelihood, Noise, NOISE_LEVELS } from './likelihood';
import { propose, randomFactor } from './moves';
import { logPrior, type EarthPrior } from './prior';
import type { FittedValue } from './sounding';

/** What all the chains of a station share. */
export interface Target {
  values: readonly FittedValue[];
  prior: EarthPrior;
  kernel: LayeredKernel;
  random: () => number;
}

/** A sweep has this many proposals for the earth, and then one for the noise level. */
const STEPS_PER_SWEEP = 20;

function emptyEarth({ kernel, prior }: Target): KernelEarth {
  const array = () => kernel.arena.take(Float64Array, prior.maxLayers);
  return { nLayers: 1, topsM: array(), rootRhos: array() };
}

function copyEarth(from: KernelEarth, to: KernelEarth): void {
  to.nLayers = from.nLayers;
  for (let layer = 0; layer < from.nLayers; layer++) {
    to.topsM[layer] = from.topsM[layer]!;
    to.rootRhos[layer] = from.rootRhos[layer]!;
  }
}

export class Chain {
  earth: KernelEarth;
  noise: Noise;
  logLikelihood: number;
  nResponses = 0;
  private logPrior: number;
  private trial: KernelEarth;
  private trialNoise: Noise;
  private readonly likelihood: Likelihood;

  /** It starts at a half-space that is drawn from the prior. */
  constructor(private readonly target: Target) {
    const { values, prior, kernel, random } = target;
    this.earth = emptyEarth(target);
    this.trial = emptyEarth(target);
    this.noise = new Noise(values);
    this.trialNoise = new Noise(values);
    this.likelihood = new Likelihood(values);
    this.earth.rootRhos[0] = prior.minRootRho * (prior.maxRootRho / prior.minRootRho) ** random();
    this.logPrior = logPrior(this.earth, prior);
    this.logLikelihood = this.likelihood.of(kernel.respond(this.earth), this.noise);
  }

  /** The likelihood is raised to the power `coldness`, which is 1 for the posterior itself. */
  sweep(coldness: number): void {
    for (let step = 0; step < STEPS_PER_SWEEP; step++) this.changeEarth(coldness);
    this.changeNoise(coldness);
  }

  private changeEarth(coldness: number): void {
    const { prior, kernel, random } = this.target;
    const { earth, trial } = this;
    copyEarth(earth, trial);
    const logProposalRatio = propose(trial, prior, random);
    if (logProposalRatio === -Infinity) return;
    const trialPrior = logPrior(trial, prior);
    if (trialPrior === -Infinity) return;
    const trialLikelihood = this.likelihood.of(kernel.respond(trial), this.noise);
    this.nResponses++;
    const logRatio = logProposalRatio + trialPrior - this.logPrior + coldness * (trialLikelihood - this.logLikelihood);
    if (!isAccepted(logRatio, random)) return;
    this.earth = trial;
    this.trial = earth;
    this.logPrior = trialPrior;
    this.logLikelihood = trialLikelihood;
  }

  private changeNoise(coldness: number): void {
    const { kernel, random } = this.target;
    const { noise, trialNoise } = this;
    const level = noise.level * randomFactor(random);
    if (level < NOISE_LEVELS.min || level > NOISE_LEVELS.max) return;
    trialNoise.setLevel(level);
    const trialLikelihood = this.likelihood.of(kernel.respond(this.earth), trialNoise);
    this.nResponses++;
    if (!isAccepted(coldness * (trialLikelihood - this.logLikelihood), random)) return;
    this.noise = trialNoise;
    this.trialNoise = noise;
    this.logLikelihood = trialLikelihood;
  }
}

/** The rule of Metropolis and Hastings. */
const isAccepted = (logRatio: number, random: () => number): boolean => logRatio >= 0 || random() < Math.exp(logRatio);

/** From the posterior itself to the hottest chain. */
const COLDNESSES = [1, 0.7, 0.45];

/** Chains at rising temperatures that swap their states, so that the cold one can leave a local best. */
export class Ladder {
  readonly chains: Chain[];

  constructor(private readonly target: Target) {
    this.chains = COLDNESSES.map(() => new Chain(target));
  }

  get cold(): Chain {
    return this.chains[0]!;
  }

  /** With a `warmth` below 1 all are hotter than usual, as they are at the start. */
  sweep(warmth = 1): void {
    const { chains } = this;
    for (let rung = 0; rung < chains.length; rung++) chains[rung]!.sweep(warmth * COLDNESSES[rung]!);
    for (let rung = chains.length - 1; rung > 0; rung--) {
      const hotter = chains[rung]!;
      const colder = chains[rung - 1]!;
      const gap = warmth * (COLDNESSES[rung - 1]! - COLDNESSES[rung]!);
      if (!isAccepted(gap * (hotter.logLikelihood - colder.logLikelihood), this.target.random)) continue;
      chains[rung - 1] = hotter;
      chains[rung] = colder;
    }
  }
}
