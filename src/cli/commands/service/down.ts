import { stopEmbeddedServer } from '../../../client/connection/serving';
import { EXIT } from '../../exit';
import { print } from '../../output/terminal';

export default async function down(): Promise<number> {
  const wasRunning = await stopEmbeddedServer();
  print(
    wasRunning ? 'Stopped the embedded server. Open runs go on when it next starts.' : 'No embedded server is running.',
  );
  return EXIT.ok;
}
