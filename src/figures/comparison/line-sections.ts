/** The sections of different lines, redrawn so that a colour, a depth and a length mean the same in all. */
import { extent, maximum } from '../../mt/numerics/statistics';
import { usualContours } from '../sections/contours';
import { frameSize, MIN_FRAME_WIDTH } from '../sections/frame';
import { viewNotes } from '../sections/model-section';
import type { ModelSection } from '../sections/section-figure';
import { withCommonDepths } from './section-grid';

const lengthOf = ({ style: { distancesM } }: ModelSection): number => Math.abs(distancesM[1] - distancesM[0]);

function withCommonColours(sections: readonly ModelSection[]): ModelSection[] {
  const span = extent(sections.flatMap(({ style: { colours } }) => ('span' in colours ? colours.span : [])));
  return sections.map((section) => {
    const colours = { ...section.style.colours, span };
    // Contours that the user chose are kept, and the usual ones follow the colours.
    const own = section.style.colours;
    const areUsual = 'span' in own && String(section.style.contours) === String(usualContours(own.span));
    const contours = areUsual ? usualContours(span) : section.style.contours;
    return { ...section, style: { ...section.style, colours, contours } };
  });
}

/** The longest line sets the scale. One that would be too narrow for its labels is stretched, and says by how much. */
function withCommonScale(sections: readonly ModelSection[]): ModelSection[] {
  const longestM = maximum(sections.map(lengthOf));
  const { width, height } = frameSize({ ...sections[0]!.style, distancesM: [0, longestM], exaggeration: null });
  return sections.map((section) => {
    const size = [Math.max(MIN_FRAME_WIDTH, (width * lengthOf(section)) / longestM), height] as const;
    return { ...section, style: { ...section.style, size } };
  });
}

export function onCommonScales(sections: readonly ModelSection[]): ModelSection[] {
  return withCommonScale(withCommonDepths(withCommonColours(sections))).map((section, i) => ({
    ...section,
    caption: section.caption.replace(viewNotes(sections[i]!), viewNotes(section)),
  }));
}
