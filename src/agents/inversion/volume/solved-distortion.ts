/** The table and the map of the distortion that a 3-D inversion found. */
import { signedScale } from '../../../figures/drawing/colours';
import { surveyArea } from '../../../figures/maps/survey-area';
import { valueMap } from '../../../figures/maps/value-map';
import { EXTREME_FACTOR, isExtreme } from '../../../mt/distortion/survey-correction';
import { doubt } from '../../../mt/finding';
import { layoutOf } from '../../../mt/geometry/layout';
import type { Inversion, SolvedDistortion } from '../../../mt/model/inversion';
import { levelErrorOf } from '../../../mt/ensemble/level';
import { DEG } from '../../../mt/numerics/angles';
import { significant } from '../../../mt/numerics/rounding';
import { maximum, Z_OF_90_PERCENT } from '../../../mt/numerics/statistics';
import type { Survey } from '../../../mt/survey/station';
import { inAxes, shiftsOf } from '../../../mt/volume/inverse/distortion';
import type { AgentContext } from '../../framework/context';

/** C is twist × shear × gains (Groom and Bailey 1989), so its columns are the axes, each turned and stretched. */
function rowOf({ station, matrix, onlyField }: SolvedDistortion, axesDeg: number) {
  const turned = inAxes(matrix, axesDeg);
  const [xx, xy, yx, yy] = turned;
  const shifts = shiftsOf(turned);
  const turnOfXDeg = Math.atan2(yx, xx) / DEG;
  const turnOfYDeg = Math.atan2(-xy, yy) / DEG;
  return {
    station,
    xx: matrix[0],
    xy: matrix[1],
    yx: matrix[2],
    yy: matrix[3],
    axesDeg,
    shiftX: onlyField === 'y' ? null : significant(shifts.x),
    shiftY: onlyField === 'x' ? null : significant(shifts.y),
    twistDeg: onlyField ? null : significant((turnOfXDeg + turnOfYDeg) / 2, 3),
    shearDeg: onlyField ? null : significant((turnOfXDeg - turnOfYDeg) / 2, 3),
  };
}

type Row = ReturnType<typeof rowOf>;

/** The colours reach at least this far, so that a survey with no distortion is pale. */
const LEAST_LIMITS = { shiftLog10: 0.5, angleDeg: 20 };

function saveMap(context: AgentContext, rows: readonly Row[], survey: Survey): void {
  const byStation = new Map(rows.map((row) => [row.station, row]));
  const axesDeg = Math.round(rows[0]!.axesDeg);
  function panelsOf(title: string, leastLimit: number, values: Record<string, (row: Row) => number | null>) {
    const sizes = Object.values(values).flatMap((valueOf) => rows.map((row) => Math.abs(valueOf(row) ?? 0)));
    const colours = signedScale(Math.max(leastLimit, maximum(sizes)), title);
    return Object.entries(values).map(([name, valueOf]) => ({
      title: name,
      colours,
      valueAt: (station: string) => (byStation.has(station) ? valueOf(byStation.get(station)!) : null),
    }));
  }
  const panels = [
    ...panelsOf('Static shift (log₁₀)', LEAST_LIMITS.shiftLog10, {
      [`Shift of the field towards ${axesDeg}°`]: ({ shiftX }) => shiftX && Math.log10(shiftX),
      [`Shift of the field towards ${axesDeg + 90}°`]: ({ shiftY }) => shiftY && Math.log10(shiftY),
    }),
    ...panelsOf('Angle (°)', LEAST_LIMITS.angleDeg, {
      Twist: ({ twistDeg }) => twistDeg,
      Shear: ({ shearDeg }) => shearDeg,
    }),
  ];
  const caption =
    'The galvanic distortion found with the model. Shallow bodies should scatter it from station to station; a smooth pattern is geology that the model lacks.';
  context.saveFigure(valueMap('distortion', caption, surveyArea(layoutOf(survey)), panels));
}

/** A model whose level is less sure than this factor, at 90 %, asks for a review. */
const DOUBTFUL_LEVEL_FACTOR = 1.5;

function reportLevel(context: AgentContext, inversion: Inversion): void {
  const factor = 10 ** (Z_OF_90_PERCENT * levelErrorOf(inversion));
  if (factor <= DOUBTFUL_LEVEL_FACTOR) return;
  context.report(
    doubt(
      'uncertain_level',
      'The static shifts scatter so widely that all resistivities may be {factor:1} times too high or too low, and all depths {depthFactor:1} times.',
      { factor, depthFactor: Math.sqrt(factor), detail: 'The pattern does not depend on that.' },
    ),
  );
}

export function saveSolvedDistortion(context: AgentContext, inversion: Inversion, survey: Survey): void {
  const { distortions, meshPlacement } = inversion;
  if (!distortions) return;
  const rows = distortions.map((distortion) => rowOf(distortion, meshPlacement!.rotationDeg));
  const columns = ['station', 'xx', 'xy', 'yx', 'yy', 'axesDeg', 'shiftX', 'shiftY', 'twistDeg', 'shearDeg'] as const;
  const caption =
    "Each station's distortion matrix C, with x north and y east: the measured impedance is C times the model's. The shifts, which are factors on resistivity, and the twist and shear are in axes turned axesDeg east of north.";
  context.saveTable('distortion', columns, rows, caption);
  saveMap(context, rows, survey);
  reportLevel(context, inversion);
  context.report(
    doubt('extreme_shifts', `The solved static shift is over ${EXTREME_FACTOR} times at {stations}.`, {
      stations: rows
        .filter(({ shiftX, shiftY }) => isExtreme(shiftX) || isExtreme(shiftY))
        .map(({ station }) => station),
      fix: 'Check their dipole lengths and gains.',
    }),
  );
}
