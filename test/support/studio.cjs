/** Starts `mtflow studio` as a user does. The tests and the benchmark share it. */
const fs = require('node:fs');
const path = require('node:path');
const { BIN, scratch, start, until } = require('./drive.cjs');

/** `port` 0 is any that is free. `bin` may be another checkout's command. */
async function startStudio(survey, { out = scratch(), port = 0, env, cwd, bin = BIN, plugin } = {}) {
  const flags = ['--out', out, '--port', String(port), '--no-open', '--json', ...(plugin ? ['--plugin', plugin] : [])];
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

async function ask({ url, origin }, route, body) {
  const headers = { origin, 'content-type': 'application/json' };
  const post = body && { method: 'POST', headers, body: JSON.stringify(body) };
  const response = await fetch(new URL(`api/${route}`, url), post);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Asks about the survey that a studio has open, as its page does. */
async function askOfSurvey(studio, route, body) {
  const { opened } = await ask(studio, 'session');
  return ask(studio, `projects/${opened[0].id}/${route}`, body);
}

/** With a `change` it makes that first. */
const savedEdits = (studio, change) => askOfSurvey(studio, 'edits', change);
const studioEstimates = (studio) => askOfSurvey(studio, 'estimates');

module.exports = { savedEdits, startStudio, studioEstimates, withStudio };
