import { useMutation } from '@tanstack/react-query';
import { FileDown } from 'lucide-react';
import type { Timeline } from '../../../client/observe/timeline';
import { pointerTo } from '../../../plan/protocol/requests';
import { api } from '../api';
import { Button } from '../controls/button';

function save(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** The report of this very run, whatever has been edited since. */
export function PdfButton({ run }: { run: Timeline }) {
  const making = useMutation({
    mutationFn: async () => (await api.runs.pdf.$post({ json: pointerTo(run) })).blob(),
    onSuccess: (content) => save(content, `${run.name} report.pdf`),
  });
  return (
    <Button icon={FileDown} disabled={making.isPending} onClick={() => making.mutate()}>
      {making.isPending ? 'Making the PDF…' : 'PDF'}
    </Button>
  );
}
