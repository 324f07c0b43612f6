import { Resvg } from '@resvg/resvg-js';

/** At twice the figure's size, with the machine's own fonts. */
export const renderPng = (svg: string | Uint8Array): Uint8Array =>
  new Resvg(Buffer.from(svg), { fitTo: { mode: 'zoom', value: 2 }, logLevel: 'off' }).render().asPng();
