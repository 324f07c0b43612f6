/** Starts `mtflow studio` as a user does. The tests and the benchmark share it. */
const fs = require('node:fs');
const path = require('node:path');
const { BIN, scratch, start, until } = require('./drive.cjs');

/** `port` 0 is any that is free. `bin` may be another checkout's command. */
async function startStudio(survey, { out = scratch(), port = 0, env, cwd, bin = BIN } = {}) {
  const flags = ['--out', out, '--port', String(port), '--no-open', '--json'];
  const args = [bin, 'studio', ...(survey ? [survey] : []), ...flags];
  const { child, seen, done } = start(process.execPath, args, { env, cwd });
  await until(() => seen.stdout.includes('}') || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error((await done).stderr);
  const { url } = JSON.parse(seen.stdout);
  return {
    url,
    out,
    origin: new URL(url).origin,
    /** The rows of one of its tables, without the heading. */
    rows: (name) => fs.readFileSync(path.join(out, name), 'utf8').trim().split(/\r?\n/).slice(1),
    stop(signal = 'SIGINT') {
      child.kill(signal);
      return done;
    },
  };
}

async function withStudio(survey, options, work) {
  const studio = await startStudio(survey, options);
  try {
    return await work(studio);
  } finally {
    await studio.stop();
  }
}

/** Reads the edits of the survey that a studio has open, as its page does. With a `change` it makes that first. */
async function savedEdits({ url, origin }, change) {
  async function ask(route, body) {
    const headers = { origin, 'content-type': 'application/json' };
    const post = body && { method: 'POST', headers, body: JSON.stringify(body) };
    const response = await fetch(new URL(`api/${route}`, url), post);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  const { opened } = await ask('session');
  return ask(`projects/${opened[0].id}/edits`, change);
}

module.exports = { savedEdits, startStudio, withStudio };
