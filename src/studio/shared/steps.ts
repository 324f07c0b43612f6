/** The steps of a plan that the edits concern. */
export const LOADER = 'MTLoaderAgent';
export const QC = 'DataQCAgent';
export const STATIC_SHIFT = 'StaticShiftAgent';
export const DISTORTION = 'DistortionAgent';

/** The step that applies the user's factors in a plan that has no static-shift step of its own. */
export const HAND_SHIFT_STEP = 'hand_shift';

/** By agent, the inputs that tie a step to the studio's survey and tables. No form sets them. */
export const STUDIO_INPUTS: Record<string, readonly string[]> = {
  [LOADER]: ['path'],
  [QC]: ['masks', 'skipAbsentStations'],
  [STATIC_SHIFT]: ['factors', 'estimateRest', 'skipAbsentStations'],
};

/** The roles of an assistant that the studio fills itself. */
export const STUDIO_ROLES: readonly string[] = ['path', 'masks'];

/** Whether a setting says which data are meant, and so holds whatever is then done with them. */
export const isAboutTheData = (key: string): boolean =>
  /^((load|qc|static_shift)\..+|strike|periodRange|coordinates)$/.test(key);
