import { counted, percentText } from '../words';
import { GradeMark } from './grade-mark';
import { GRADES, type Review } from './review';
import { useSurvey } from './use-survey';

export function StationFacts({ review }: { review: Review }) {
  const { isChecked, taken, standingOf } = useSurvey();
  const { grade, shareInUse, nDropped } = standingOf(review);
  const { name, file, latitude, longitude, elevation } = review.station;
  const place =
    latitude === null || longitude === null ? 'No latitude' : `${latitude.toFixed(5)}°, ${longitude.toFixed(5)}°`;
  return (
    <>
      <h2 className="cut" title={file}>
        {name}
      </h2>
      <p className="row">
        <GradeMark grade={isChecked ? grade : null} />
        {isChecked ? `${GRADES[grade]}: ${percentText(shareInUse)} of its values in use` : 'Being checked'}
      </p>
      {nDropped > 0 && (
        <p className="small">The plan&apos;s corrections drop {counted(nDropped, 'value')}. Corrected shows which.</p>
      )}
      <p className="muted small">
        {place}
        {elevation !== null && `, ${Math.round(elevation)} m`}
        {!taken.includes(review) && ' · not on the profile'}
      </p>
    </>
  );
}
