/** Merges the soundings of each site in a survey, as the user chooses. */
import { DataError } from '../data-error';
import { doubt, listed, note, type Finding } from '../finding';
import { layoutOf } from '../geometry/layout';
import { hasImpedance, hasPosition, namesOf, type Station, type Survey } from '../survey/station';
import { mergeSoundings, type MergedPart } from './merge';
import { areOtherBands, findSites, MAX_SITE_WIDTH_M } from './sites';

/** A name that is all digits may come as a number. */
type Names = readonly (string | number)[];

/** Or the soundings of each site, or of the only one. */
export type MergeChoice = 'auto' | 'none' | readonly Names[] | Names;

export interface Site {
  station: Station;
  parts: MergedPart[];
  /** False where the parts were left as they are, since one would only have spoilt the other. */
  isMerged: boolean;
}

function namedSites(survey: Survey, given: readonly Names[] | Names): Station[][] {
  const lists = (given.every(Array.isArray) ? given : [given]) as readonly Names[];
  const groups = lists.map((list) => list.map(String));
  const byName = new Map(survey.map((station) => [station.name, station]));
  const names = groups.flat();
  const unknown = names.find((name) => !byName.has(name));
  if (unknown !== undefined)
    throw new DataError(`merge names '${unknown}', which is no station.`, `The survey has ${listed(namesOf(survey))}.`);
  const twice = names.find((name, i) => names.indexOf(name) !== i);
  if (twice !== undefined) throw new DataError(`merge names '${twice}' twice.`, 'Give each sounding to one site.');
  return groups.map((group) => group.map((name) => byName.get(name)!));
}

/** What all the names begin with, if that holds their number and is free. Or else the first part's name. */
function siteName(parts: readonly string[], taken: ReadonlySet<string>): string {
  const [first = ''] = parts;
  const length = [...first].findIndex((letter, i) => parts.some((name) => [...name][i] !== letter));
  const start = length < 0 ? first : [...first].slice(0, length).join('');
  const [stem] = /^.*\d.*?(?=[\W_]+\p{L}*$)/u.exec(start) ?? /^.*\d/.exec(start) ?? /^.*(?=[\W_])/.exec(start) ?? [];
  const cutsNumber = stem !== undefined && parts.some((name) => /^\d/.test(name.slice(stem.length)));
  return stem && !cutsNumber && !taken.has(stem.toLowerCase()) ? stem : first;
}

const DISAGREEMENTS: MergedPart['doubt'][] = ['reversed', 'other_directions', 'other_level', 'other_curves'];

/** Bands add to each other whatever their overlap shows. Repeats that disagree cannot both be right. */
function canMerge(parts: readonly MergedPart[]): boolean {
  const isRepeat = (part: MergedPart) =>
    parts.some((other) => other !== part && !areOtherBands(part.station, other.station));
  return !parts.some((part) => part.doubt === 'other_axes' || (DISAGREEMENTS.includes(part.doubt) && isRepeat(part)));
}

const WHY: Record<NonNullable<MergedPart['doubt']>, string> = {
  other_axes: 'their axes differ, and one mode alone cannot be turned',
  no_overlap: 'they share too few good frequencies to show an offset in level',
  reversed: 'one has a reversed wire or coil',
  other_directions: 'their electric fields point different ways, as with a wrong azimuth or swapped channels',
  other_level: 'their resistivities are over twice apart',
  other_curves: 'their curves disagree where they overlap',
};

const labelOf = ({ parts }: Site): string => parts.map(({ station }) => station.name).join(' + ');

/** Those that a part of the survey holds, whole or as their soundings. */
export function sitesIn(survey: Survey, sites: readonly Site[]): Site[] {
  const names = new Set(namesOf(survey));
  return sites.filter(({ station, parts }) =>
    [station, ...parts.map((part) => part.station)].some(({ name }) => names.has(name)),
  );
}

export function findingsOnSites(sites: readonly Site[]): Finding[] {
  const merged = sites.filter(({ isMerged }) => isMerged);
  const findings = [
    note('sites_merged', 'Merged, as soundings of one site: {stations}.', {
      stations: merged.map((site) => `${site.station.name} (${labelOf(site)})`),
      fix: 'load.merge=none keeps them apart.',
    }),
    doubt('merged_far_apart', `Merged, though they lie over ${MAX_SITE_WIDTH_M} m apart: {stations}.`, {
      stations: merged
        .filter(({ parts }) => layoutOf(parts.map(({ station }) => station)).lengthM > MAX_SITE_WIDTH_M)
        .map(labelOf),
    }),
  ];
  for (const [kind, why] of Object.entries(WHY)) {
    const own = sites.filter(({ parts }) => parts.some((part) => part.doubt === kind));
    findings.push(
      doubt('merged_in_doubt', `Merged, though ${why}: {stations}.`, {
        stations: own.filter(({ isMerged }) => isMerged).map(labelOf),
        detail: 'All were brought to the first.',
        fix: 'Look at their figures in merged/, and leave a bad one out with load.exclude.',
      }),
      doubt('repeats_disagree', `Of one site, but not merged, since ${why}: {stations}.`, {
        stations: own.filter(({ isMerged }) => !isMerged).map(labelOf),
        fix: 'Look at their figures in merged/. Leave the worse one out with load.exclude, or name them in load.merge.',
      }),
    );
  }
  return findings;
}

/** A transmitter's soundings differ with its place, so they are merged only if the user says so. */
const mayMerge = (station: Station): boolean => hasImpedance(station) && !station.controlledSource;

/** A merged station stands in the list where its first sounding stood. */
export function mergeSites(survey: Survey, choice: MergeChoice): { stations: Station[]; sites: Site[] } {
  if (choice === 'none') return { stations: [...survey], sites: [] };
  const groups = choice === 'auto' ? findSites(survey.filter(mayMerge)) : namedSites(survey, choice);
  const taken = new Set(namesOf(survey).map((name) => name.toLowerCase()));
  const siteOf = new Map<Station, Station>();
  const sites = groups.map((group): Site => {
    const { station: merged, parts } = mergeSoundings(group);
    const { latitude, longitude, elevation } = hasPosition(merged) ? merged : (group.find(hasPosition) ?? merged);
    for (const sounding of group) taken.delete(sounding.name.toLowerCase());
    const name = siteName(namesOf(parts.map((part) => part.station)), taken);
    taken.add(name.toLowerCase());
    const station = { ...merged, name, latitude, longitude, elevation };
    const isMerged = choice !== 'auto' || canMerge(parts);
    if (isMerged) for (const sounding of group) siteOf.set(sounding, station);
    return { station, parts, isMerged };
  });
  const stations = [...new Set(survey.map((station) => siteOf.get(station) ?? station))];
  return { stations, sites };
}
