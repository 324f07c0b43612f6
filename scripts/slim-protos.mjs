// Temporal's client defines every message of every service as it loads, which was half of a command's start. Our
// bundled copies get only those that their calls can meet. The library and `mtflow worker` use the package as it is.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** Any other is no method of a bundled client, so a new call must be added here. */
const CALLS = [
  'DescribeNamespace',
  'DescribeTaskQueue',
  'DescribeWorkflowExecution',
  'GetSystemInfo',
  'GetWorkflowExecutionHistory',
  'ListWorkflowExecutions',
  'PollWorkflowExecutionUpdate',
  'QueryWorkflow',
  'RecordActivityTaskHeartbeat',
  'RequestCancelWorkflowExecution',
  'RespondActivityTaskCanceled',
  'RespondActivityTaskCompleted',
  'RespondActivityTaskFailed',
  'SignalWorkflowExecution',
  'StartWorkflowExecution',
  'TerminateWorkflowExecution',
  'UpdateNamespace',
  'UpdateWorkflowExecution',
];

/** The SDK names what is in these for itself, to read errors and options. */
const WHOLE_PACKAGES = ['temporal.api.enums.v1', 'temporal.api.errordetails.v1', 'google.rpc', 'grpc.health.v1'];
/** What a worker and its native core say to each other. */
const CORE_PACKAGE = 'coresdk';
const SERVICES = [
  'temporal.api.workflowservice.v1.WorkflowService',
  'temporal.api.operatorservice.v1.OperatorService',
  'temporal.api.testservice.v1.TestService',
];

const definitionsIn = ({ nestedArray = [] }) => nestedArray.flatMap((inner) => [inner, ...definitionsIn(inner)]);

/** The full names of the definitions that the calls lead to, with the packages that hold them. */
function namesNeeded(root, packages) {
  const services = SERVICES.map((name) => root.lookupService(name));
  const methods = CALLS.map((name) => services[0].methods[name]);
  const needed = new Set([
    ...services,
    ...methods.flatMap((method) => [method.resolvedRequestType, method.resolvedResponseType]),
    ...packages.flatMap((name) => definitionsIn(root.lookup(name))),
  ]);
  // A set's loop also visits what is added to it on the way.
  for (const definition of needed) {
    const fieldTypes = (definition.fieldsArray ?? []).map((field) => field.resolvedType);
    for (const other of [definition.parent, ...fieldTypes]) {
      if (other) needed.add(other);
    }
  }
  return new Set([...needed].map(({ fullName }) => fullName));
}

const withKeys = (object, isKept) => Object.fromEntries(Object.entries(object).filter(([key]) => isKept(key)));

/** `descriptor` is protobufjs's JSON for the definition called `fullName`. */
function slimmed(descriptor, fullName, needed) {
  const slim = { ...descriptor };
  if (descriptor.nested) {
    slim.nested = withKeys(descriptor.nested, (name) => needed.has(`${fullName}.${name}`));
    for (const [name, inner] of Object.entries(slim.nested)) {
      slim.nested[name] = slimmed(inner, `${fullName}.${name}`, needed);
    }
  }
  if (SERVICES.includes(fullName.slice(1))) slim.methods = withKeys(descriptor.methods, (name) => CALLS.includes(name));
  return slim;
}

/** An esbuild plug-in, for a `client` or a `worker`. */
export const slimProtos = (user) => ({
  name: 'slim-protos',
  setup(bundler) {
    bundler.onLoad({ filter: /@temporalio[\\/]proto[\\/]protos[\\/]json-module\.js$/ }, ({ path }) => {
      const root = require(path).resolveAll();
      const packages = user === 'worker' ? [...WHOLE_PACKAGES, CORE_PACKAGE] : WHOLE_PACKAGES;
      const text = JSON.stringify(slimmed(root.toJSON(), '', namesNeeded(root, packages)));
      return { contents: `module.exports = require('protobufjs/light').Root.fromJSON(${text});` };
    });
  },
});
