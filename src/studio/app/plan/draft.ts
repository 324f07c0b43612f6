/** What has been chosen and typed on the Plan screen, beside the plan's own settings. Each survey has its own. */
import type { Edits } from '../../shared/edits';
import { useEditor } from '../editing/use-editor';
import { createRemembered } from '../memory';
import { WHICHEVER_FITS } from './assistant-list';

export interface Draft {
  resume: boolean;
  approve: boolean;
  /** As typed. */
  variations: string;
  ensemble: number | null;
  /** By preset, the settings that come back when it is chosen again. */
  settingsAside: Record<string, Edits['settings']>;
  assistant: string;
  request: string;
  approveActions: boolean;
  budgetUsd: number | null;
  /** By role, what was picked in place of the folder's sorting. */
  picked: Record<string, string[]>;
}

const BLANK: Draft = {
  resume: true,
  approve: false,
  variations: '',
  ensemble: null,
  settingsAside: {},
  assistant: WHICHEVER_FITS,
  request: '',
  approveActions: false,
  budgetUsd: null,
  picked: {},
};

const useDrafts = createRemembered<Record<string, Partial<Draft>>>('drafts', {});

export const draftOf = (project: string): Draft => ({ ...BLANK, ...useDrafts.getState()[project] });

export function useDraft(): [draft: Draft, change: (changed: Partial<Draft>) => void] {
  const { id } = useEditor().project;
  const own = useDrafts((drafts) => drafts[id]);
  return [{ ...BLANK, ...own }, (changed) => useDrafts.setState((drafts) => ({ [id]: { ...drafts[id], ...changed } }))];
}
