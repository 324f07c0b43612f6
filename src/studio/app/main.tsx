import './no-eval';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { showError } from './controls/toasts';
import { recall } from './memory';
import { queryClient, sessionQuery } from './queries';
import { App } from './shell/app';
import './styles/base.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/plots.css';
import './styles/runs.css';
import './styles/survey.css';

await Promise.all([recall().catch(showError), queryClient.prefetchQuery(sessionQuery)]);

createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
