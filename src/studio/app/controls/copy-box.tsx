import { useMutation } from '@tanstack/react-query';
import { Check, Copy } from 'lucide-react';
import { IconButton } from './button';

export function CopyBox({ text }: { text: string }) {
  const copy = useMutation({ mutationFn: (copied: string) => navigator.clipboard.writeText(copied) });
  const isCopied = copy.isSuccess && copy.variables === text;
  return (
    <div className="copy-box">
      <code>{text}</code>
      <IconButton
        icon={isCopied ? Check : Copy}
        label={isCopied ? 'Copied' : 'Copy'}
        onClick={() => copy.mutate(text)}
      />
    </div>
  );
}
