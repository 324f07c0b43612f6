import { useVirtualizer } from '@tanstack/react-virtual';
import { LoaderCircle, Pencil } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import { clamp } from '../../../mt/numerics/rounding';
import { editsOf, type Edits } from '../../shared/edits';
import { Select } from '../controls/choices';
import { toggleStation } from '../editing/marking';
import { useEditor, useEditorState } from '../editing/use-editor';
import { useKeys } from '../shell/keys';
import { go, selectStation } from '../shell/place';
import { counted, percentText } from '../words';
import { GradeMark } from './grade-mark';
import type { Review } from './review';
import { useSelected, useSurvey } from './use-survey';

const ROW_PX = 26;

const FILTERS = [
  { value: 'all', label: 'All' },
  { value: 'weak', label: 'Not good' },
  { value: 'edited', label: 'Edited' },
] as const;

type Filter = (typeof FILTERS)[number]['value'];

function isEdited({ station }: Review, stations: Edits['stations']): boolean {
  const { marks, shift } = editsOf({ stations }, station.name);
  return shift !== null || Object.keys(marks).length > 0;
}

function Rows({ listed }: { listed: readonly Review[] }) {
  const { taken, isChecked, standingOf } = useSurvey();
  const edited = useEditorState(({ edits }) => edits.stations);
  const position = listed.indexOf(useSelected());
  const list = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: listed.length,
    getScrollElement: () => list.current,
    estimateSize: () => ROW_PX,
  });
  useEffect(() => {
    if (position >= 0) rows.scrollToIndex(position);
  }, [rows, position]);

  function step(by: number): void {
    const next = listed[clamp(position + by, 0, listed.length - 1)];
    if (next) selectStation(next.station.name);
  }
  useKeys({ previous: () => step(-1), next: () => step(1) });

  const inView = rows.getVirtualItems();
  const activeId = inView.some(({ index }) => index === position) ? `station-${position}` : undefined;
  return (
    <div
      ref={list}
      className="station-rows"
      role="listbox"
      aria-label="Stations"
      tabIndex={0}
      aria-activedescendant={activeId}
    >
      <div style={{ height: rows.getTotalSize() }}>
        {inView.map(({ index, start }) => {
          const review = listed[index]!;
          const { name } = review.station;
          const { grade, shareInUse } = standingOf(review);
          const isTaken = taken.includes(review);
          return (
            <div
              key={name}
              id={`station-${index}`}
              role="option"
              aria-selected={index === position}
              aria-setsize={listed.length}
              aria-posinset={index + 1}
              className={isTaken ? '' : 'off-line'}
              title={isTaken ? name : `${name} is not on the profile`}
              style={{ top: start, height: ROW_PX }}
              onClick={() => selectStation(name)}
              onDoubleClick={() => go({ screen: 'station' })}
            >
              <GradeMark grade={isChecked ? grade : null} />
              <span className="grow cut">{name}</span>
              {isEdited(review, edited) && <Pencil role="img" aria-label="Edited" />}
              {isChecked && <span className="muted">{percentText(shareInUse)}</span>}
            </div>
          );
        })}
      </div>
    </div>
  );
}

export function StationList() {
  const editor = useEditor();
  const { reviews, isChecked, standingOf } = useSurvey();
  const edited = useEditorState(({ edits }) => edits.stations);
  const selected = useSelected();
  const [text, setText] = useState('');
  const [filter, setFilter] = useState<Filter>('all');
  const listed = useMemo(() => {
    const named = reviews.filter(({ station }) => station.name.toLowerCase().includes(text.toLowerCase()));
    if (filter === 'edited') return named.filter((review) => isEdited(review, edited));
    return filter === 'all' ? named : named.filter((review) => standingOf(review).grade !== 'good');
  }, [reviews, text, filter, edited, standingOf]);
  useKeys({ dropStation: () => editor.edit(toggleStation(selected)) });

  return (
    <aside className="side-list" aria-label="The survey's stations">
      <div className="row">
        <input
          className="grow"
          type="search"
          aria-label="Find a station"
          placeholder="Find"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Select label="Stations to list" options={FILTERS} value={filter} onChange={setFilter} />
      </div>
      <p className="row spread muted small" role="status">
        <span>{counted(listed.length, 'station')}</span>
        {isChecked ? (
          <span>in use</span>
        ) : (
          <span className="row">
            <LoaderCircle className="spinning" /> checking
          </span>
        )}
      </p>
      {listed.length > 0 && <Rows listed={listed} />}
    </aside>
  );
}
