/** What has been chosen and typed for the assistant. The browser remembers it. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { WHICHEVER_FITS } from './assistant-list';

interface Draft {
  assistant: string;
  request: string;
  /** By survey and by role, what was picked in place of the folder's sorting. */
  picked: Record<string, Record<string, string[]>>;
}

const blank = (): Draft => ({ assistant: WHICHEVER_FITS, request: '', picked: {} });

export const useDraft = create(persist(blank, { name: 'mtflow-ask' }));

export const changeDraft = (change: Partial<Draft>): void => void useDraft.setState(change);
