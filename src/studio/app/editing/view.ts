/** How this tab shows the data, and what the pointer does to them. None of it changes a run. */
import { create } from 'zustand';
import type { Component, Mode } from '../../../mt/survey/station';
import type { Shift } from '../../shared/edits';
import { usePlace } from '../shell/place';

export type MarkTool = 'mask' | 'restore' | 'reset';

export interface View {
  tool: MarkTool | 'shift';
  /** The rows of the tensor that are shown, and so can be edited. */
  modes: readonly Mode[];
  /** An edit takes every component at its periods. */
  isWholePeriod: boolean;
  isTurned: boolean;
  isCorrected: boolean;
  showsNeighbours: boolean;
  /** A strike that is shown but is not the plan's: one that is being dragged, or that of a run. */
  draftStrikeDeg: number | null;
  /** While it is being dragged. */
  draftShift: Shift | null;
  /** The frequencies in Hz that the keys edit, from where the selection began to where it now ends. */
  cursor: {
    from: number;
    to: number;
    /** Those that a result points at. */
    components?: readonly Component[];
  } | null;
}

export const useView = create<View>(() => ({
  tool: 'mask',
  modes: ['xy', 'yx'],
  isWholePeriod: false,
  isTurned: false,
  isCorrected: false,
  showsNeighbours: true,
  draftStrikeDeg: null,
  draftShift: null,
  cursor: null,
}));

export const setView = useView.setState;

// What a result points at, and that run's strike, are for the place that it led to.
usePlace.subscribe(() => {
  setView(({ cursor }) => ({ draftStrikeDeg: null, cursor: cursor && { from: cursor.from, to: cursor.to } }));
});
