/** Why something that the user did has not happened. It stays until it is dismissed, or the user does something else. */
import { X } from 'lucide-react';
import { create } from 'zustand';
import { IconButton } from './button';
import { Problem } from './states';

const useToast = create<{ error: unknown }>(() => ({ error: null }));

export const showError = (error: unknown): void => useToast.setState({ error });

export const dismissError = (): void => showError(null);

export function Toast() {
  const { error } = useToast();
  if (!error) return null;
  return (
    <div className="toast">
      <Problem error={error}>
        <IconButton icon={X} label="Dismiss" onClick={dismissError} />
      </Problem>
    </div>
  );
}
