/** Who is served. docs/recipes/studio.md lists the rules. */
import type { MiddlewareHandler } from 'hono';
import { createHash, timingSafeEqual } from 'node:crypto';

export interface Access {
  port: number;
  /** The first part of every path. A cookie would be sent to every other port of this computer too. */
  secret: string;
  /** Stands for the secret once. */
  ticket: string;
}

const HTTP_PORT = 80;

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

const isSame = (given: string, secret: string): boolean => timingSafeEqual(digest(given), digest(secret));

export function guard({ port, secret, ticket }: Access): MiddlewareHandler {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => (port === HTTP_PORT ? name : `${name}:${port}`));
  let isTicketUsed = false;

  return async (c, next) => {
    // A page whose own name has been pointed at this computer sends that name.
    const host = c.req.header('host') ?? '';
    if (!hosts.includes(host)) return c.text('The studio answers only as 127.0.0.1 or localhost.', 403);
    const origin = c.req.header('origin');
    if (origin !== undefined && origin !== `http://${host}`) return c.text('The studio serves no other site.', 403);

    const [, given = ''] = c.req.path.split('/');
    if (!isTicketUsed && isSame(given, ticket)) {
      isTicketUsed = true;
      return c.redirect(`/${secret}/`);
    }
    if (!isSame(given, secret))
      return c.text('Open the address that mtflow studio printed. It is new at each start.', 401);
    return next();
  };
}
