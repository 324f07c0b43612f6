/** What stands in for content that is empty, on its way, or not to be had. */
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, LoaderCircle, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { hintOf, messageOf } from '../../../plan/plan-error';
import { inPageWords } from '../page-words';
import { counted } from '../words';
import { Button } from './button';

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading({ children }: { children: ReactNode }) {
  return (
    <p className="loading" role="status">
      <LoaderCircle className="spinning" />
      {children}
    </p>
  );
}

export function Problem({ error, children }: { error: unknown; children?: ReactNode }) {
  return (
    <div className="notice bad" role="alert">
      <CircleAlert />
      <div>
        <strong>{inPageWords(messageOf(error))}</strong>
        <p>{inPageWords(hintOf(error) ?? '')}</p>
      </div>
      {children}
    </div>
  );
}

export function Warnings({ warnings }: { warnings: readonly string[] }) {
  if (warnings.length === 0) return null;
  return (
    <details className="warnings">
      <summary>
        <TriangleAlert /> {counted(warnings.length, 'warning')}
      </summary>
      <ul>
        {warnings.map((warning, i) => (
          <li key={i}>{inPageWords(warning)}</li>
        ))}
      </ul>
    </details>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** What is said meanwhile. */
  waiting: string;
  children: (data: Data) => ReactNode;
}

export function Loaded<Data>({ query, waiting, children }: LoadedProps<Data>) {
  if (query.isPending) return <Loading>{waiting}</Loading>;
  if (!query.isError) return children(query.data);
  return (
    <Problem error={query.error}>
      <Button onClick={() => void query.refetch()}>Try again</Button>
    </Problem>
  );
}
