/** What this tab shows on the map. */
import { create } from 'zustand';
import type { EllipseColouring } from '../../../figures/tensors/ellipse-colours';
import type { Profile } from '../../shared/line';
import { LOADER } from '../../shared/steps';
import type { Typed } from '../controls/refusals';
import { useEditor, useEditorState } from '../editing/use-editor';

export interface MapView {
  /** Null for no ellipses. */
  colourBy: EllipseColouring | null;
  showsArrows: boolean;
  showsNames: boolean;
  /** Null for the middle of the survey's band. */
  periodS: number | null;
  /** What the next drag draws. */
  drawing: 'profile' | 'transmitter' | null;
}

export const useMapView = create<MapView>(() => ({
  colourBy: null,
  showsArrows: false,
  showsNames: true,
  periodS: null,
  drawing: null,
}));

export const setMapView = useMapView.setState;

/** The line that the plan takes out of the survey. With none, it takes every station. */
export function useProfile() {
  const editor = useEditor();
  const { steps, options } = useEditorState(({ saved }) => saved);
  const loader = steps.find(({ agent }) => agent === LOADER)!.name;
  return {
    profile: options.line.profile,
    setProfile: (profile: Profile | null, typed?: Typed) =>
      editor.edit({ settings: { [`${loader}.profile`]: profile, [`${loader}.line`]: null } }, typed),
  };
}
