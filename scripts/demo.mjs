// The main job on the example survey, and then a model of it, which needs no solver.
import { spawnSync } from 'node:child_process';

for (const preset of ['occam2d', 'occam1d']) {
  const args = ['run', preset, 'examples/profile', '--out', `out/demo-${preset}`];
  console.log(`\n$ mtflow ${args.join(' ')}`);
  const { status } = spawnSync(process.execPath, ['bin/mtflow.mjs', ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
console.log('\nThe Occam2D deck is in out/demo-occam2d/occam2d, and the model in out/demo-occam1d/occam1d.');
console.log('Open out/demo-occam1d/report/report.html in a browser.');
