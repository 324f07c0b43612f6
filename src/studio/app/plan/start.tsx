/** Starting a run, which is what the screen says or else is not started. */
import { useMutation } from '@tanstack/react-query';
import type { RunPointer } from '../../../plan/protocol/requests';
import { Button } from '../controls/button';
import { forgetRefusal, refusalsOf, useRefusalsOf } from '../controls/refusals';
import { useEditor } from '../editing/use-editor';
import { refreshRuns } from '../queries';
import { showRun } from '../shell/place';

/**
 * Starts a run once the files have every edit, and shows it. A button that `isBlocked` must still take clicks, since
 * the click is what makes a mended field give up its text.
 */
export function useStart(start: (param: { id: string }) => Promise<RunPointer>) {
  const editor = useEditor();
  const { id } = editor.project;
  const isBlocked = useRefusalsOf(id).length > 0;
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      await editor.untilSaved();
      return refusalsOf(id).length > 0 ? null : start({ id });
    },
    onSuccess(run) {
      if (!run) return;
      void refreshRuns();
      showRun(run);
    },
  });
  return { mutate, isPending, isBlocked };
}

/** What keeps a run from starting. Its field may be on another screen. */
export function Obstacles() {
  return useRefusalsOf(useEditor().project.id).map((refusal) => (
    <p key={refusal.name} className="row spread obstacle">
      Nothing can run until you mend {refusal.name}: &lsquo;{refusal.text}&rsquo; was refused.
      <Button onClick={() => forgetRefusal(refusal)}>Drop it</Button>
    </p>
  ));
}
