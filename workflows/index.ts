export { assist } from './assist';
export { batch } from './batch';
export { coordinate } from './coordinate';
