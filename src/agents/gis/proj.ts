/** PROJ and its database, as WebAssembly. Plain values go in and come out. It has no grids of shifts, and no network. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import type { Coordinates } from '../../mt/geometry/coordinate-system';
import { range } from '../../mt/numerics/arrays';
import { packageFile } from '../../store/locations';

/** In degrees. `east` is the lesser if it spans the date line. */
export interface Area {
  west: number;
  south: number;
  east: number;
  north: number;
  name: string;
}

export interface Axis {
  direction: string;
  /** `metre` and `degree` are plain words. */
  unit: string | { name: string; conversion_factor: number };
}

interface Datum {
  id?: unknown;
  prime_meridian?: unknown;
  ellipsoid?: { semi_major_axis?: unknown };
}

/** PROJJSON, as far as it is used here. */
export interface ProjJson {
  type: string;
  name?: string;
  remarks?: string;
  coordinate_system?: { axis: Axis[] };
  datum?: Datum;
  datum_ensemble?: Datum;
  /** Of a projected system: the geographic one that it starts from. */
  base_crs?: ProjJson;
  /** Of a system that comes with its own shift to WGS84. */
  source_crs?: ProjJson;
  /** Of a compound system: the horizontal part, and the vertical. */
  components?: ProjJson[];
}

/** One way from a system to another. Both have their axes in the order that GIS programs use: east first. */
export interface Operation {
  pipeline: string;
  area: Area | null;
  /** It leaves out the shift between the datums, for want of one. */
  isBallpark: boolean;
  /** Infinity if it is not stated. */
  accuracyM: number;
}

type Pointer = number;

interface Emscripten {
  ccall(name: string, returns: string, types: string[], values: (string | number)[]): unknown;
  _malloc(bytes: number): Pointer;
  stringToNewUTF8(text: string): Pointer;
  UTF8ToString(text: Pointer): string;
  getValue(address: Pointer, type: '*'): Pointer;
  setValue(address: Pointer, value: Pointer, type: '*'): void;
  stackSave(): Pointer;
  stackRestore(stack: Pointer): void;
  HEAPF64: Float64Array;
  FS: { writeFile(path: string, bytes: Uint8Array): void };
}

/** Constants of proj.h. */
const LOG_NOTHING = 0;
const WKT2 = 2;
const WKT1_GDAL = 4;
const PROJ_5_STRING = 0;
const PARTIAL_INTERSECTION = 1;
const DISCARD_IF_GRID_IS_MISSING = 1;
const INTERMEDIATES = { ifNeeded: 1, never: 2 };
const FORWARD = 1;
const INVERSE = -1;

const NULL = 0;
const DATABASE = '/proj.db';

/** A coordinate has four numbers, and so has an area. */
const SCRATCH_NUMBERS = 4;
const POINTER_BYTES = 4;
const NUMBER_BYTES = Float64Array.BYTES_PER_ELEMENT;

/** A definition is a code such as `EPSG:2100`, a PROJ string, well-known text of any dialect, or PROJJSON. */
export class Proj {
  private context: Pointer;
  private readonly scratch: Pointer;
  private readonly nameSlot: Pointer;
  private readonly searches = new Map<string, Operation[]>();
  private readonly pipelines = new Map<string, Pointer>();

  constructor(private readonly wasm: Emscripten) {
    this.context = this.newContext();
    this.scratch = wasm._malloc(SCRATCH_NUMBERS * NUMBER_BYTES);
    this.nameSlot = wasm._malloc(NUMBER_BYTES);
  }

  /** Null if PROJ does not understand it. */
  describe(definition: string): ProjJson | null {
    const json = this.using(definition, (object) => this.text('proj_as_projjson', this.context, object, NULL));
    return json ? (JSON.parse(json) as ProjJson) : null;
  }

  /** In the old form, which most programs read, if that can hold it. By default it would leave out odd axes. */
  wkt(definition: string): string {
    const options = ['MULTILINE=NO', 'OUTPUT_AXIS=YES'].map((option) => this.wasm.stringToNewUTF8(option));
    for (const [i, option] of [...options, NULL].entries())
      this.wasm.setValue(this.scratch + i * POINTER_BYTES, option, '*');
    const inForm = (form: number) =>
      this.using(definition, (object) => this.text('proj_as_wkt', this.context, object, form, this.scratch));
    const text = inForm(WKT1_GDAL) || inForm(WKT2) || '';
    for (const option of options) this.call('free', option);
    return text;
  }

  /** The EPSG codes that take the place of one that has been withdrawn; null for one that is current. */
  replacements(definition: string): string[] | null {
    return this.using(definition, (object) => {
      if (!this.call('proj_is_deprecated', object)) return null;
      const list = this.call('proj_get_non_deprecated', this.context, object);
      return this.emptied(list, (other) => this.text('proj_get_id_code', other, 0));
    });
  }

  areaOfUse(definition: string): Area | null {
    return this.using(definition, (object) => this.areaOf(object));
  }

  /** All that can be computed here, in PROJ's order of preference. */
  operations(from: string, to: string): Operation[] {
    const key = `${from} ${to}`;
    // A search through other datums breaks off if it meets a method that PROJ lacks.
    const operations =
      this.searches.get(key) ??
      this.search(from, to, INTERMEDIATES.ifNeeded) ??
      this.search(from, to, INTERMEDIATES.never) ??
      [];
    this.searches.set(key, operations);
    return operations;
  }

  /** Not finite where the pipeline fails. */
  forward(pipeline: string, coordinates: Coordinates): Coordinates {
    return this.transform(pipeline, FORWARD, coordinates);
  }

  inverse(pipeline: string, coordinates: Coordinates): Coordinates {
    return this.transform(pipeline, INVERSE, coordinates);
  }

  private transform(pipeline: string, direction: number, coordinates: Coordinates): Coordinates {
    const object = this.pipelines.get(pipeline) ?? this.create(pipeline);
    this.pipelines.set(pipeline, object);
    // At a height of zero, and at no particular time.
    this.scratchNumbers().set([...coordinates, 0, Infinity]);
    const error = this.call('proj_trans_array', object, direction, 1, this.scratch);
    const [x, y] = this.scratchNumbers();
    return error ? [NaN, NaN] : [x!, y!];
  }

  private search(from: string, to: string, intermediates: number): Operation[] | null {
    const { context } = this;
    const rules = this.call('proj_create_operation_factory_context', context, NULL);
    this.call('proj_operation_factory_context_set_spatial_criterion', context, rules, PARTIAL_INTERSECTION);
    this.call('proj_operation_factory_context_set_grid_availability_use', context, rules, DISCARD_IF_GRID_IS_MISSING);
    this.call('proj_operation_factory_context_set_allow_use_intermediate_crs', context, rules, intermediates);
    const list = this.using(from, (source) =>
      this.using(to, (target) => this.call('proj_create_operations', context, source, target, rules)),
    );
    this.call('proj_operation_factory_context_destroy', rules);
    if (!list) return null;
    const operations = this.emptied(list, (operation) => this.operationOf(operation));
    return operations.filter(({ pipeline }) => pipeline !== '');
  }

  /** Reads each object of a list, and frees both. */
  private emptied<T>(list: Pointer, read: (object: Pointer) => T): T[] {
    const results = range(this.call('proj_list_get_count', list)).map((index) => {
      const object = this.call('proj_list_get', this.context, list, index);
      const result = read(object);
      this.call('proj_destroy', object);
      return result;
    });
    this.call('proj_list_destroy', list);
    return results;
  }

  /** The pipeline is empty if PROJ lacks the method. */
  private operationOf(operation: Pointer): Operation {
    const { context } = this;
    const eastFirst = this.call('proj_normalize_for_visualization', context, operation);
    const canRun = this.call('proj_coordoperation_is_instantiable', context, eastFirst) === 1;
    const accuracyM = this.call('proj_coordoperation_get_accuracy', context, operation);
    const found = {
      accuracyM: accuracyM < 0 ? Infinity : accuracyM,
      pipeline: canRun ? this.text('proj_as_proj_string', context, eastFirst, PROJ_5_STRING, NULL) : '',
      area: this.areaOf(operation),
      isBallpark: this.call('proj_coordoperation_has_ballpark_transformation', context, operation) === 1,
    };
    this.call('proj_destroy', eastFirst);
    return found;
  }

  private areaOf(object: Pointer): Area | null {
    const sides = [0, 1, 2, 3].map((i) => this.scratch + i * NUMBER_BYTES);
    if (!this.call('proj_get_area_of_use', this.context, object, ...sides, this.nameSlot)) return null;
    const [west = NaN, south = NaN, east = NaN, north = NaN] = this.scratchNumbers();
    const name = this.wasm.UTF8ToString(this.wasm.getValue(this.nameSlot, '*'));
    // An area with a name and no bounds has -1000 for each.
    return Math.abs(south) <= 90 ? { west, south, east, north, name } : null;
  }

  /** The text goes on the heap, since it may be of any length. */
  private create(definition: string): Pointer {
    const text = this.wasm.stringToNewUTF8(definition);
    const object = this.call('proj_create', this.context, text);
    this.call('free', text);
    return object;
  }

  private using<T>(definition: string, use: (object: Pointer) => T): T | null {
    const object = this.create(definition);
    if (object === NULL) return null;
    const result = use(object);
    this.call('proj_destroy', object);
    return result;
  }

  /** The view is made anew each time, since the memory moves as it grows. */
  private scratchNumbers(): Float64Array {
    const start = this.scratch / NUMBER_BYTES;
    return this.wasm.HEAPF64.subarray(start, start + SCRATCH_NUMBERS);
  }

  private newContext(): Pointer {
    const context = this.call('proj_context_create');
    this.call('proj_log_level', context, LOG_NOTHING);
    this.call('proj_context_set_database_path', context, DATABASE, NULL, NULL);
    this.call('proj_context_set_enable_network', context, 0);
    return context;
  }

  private call(name: string, ...values: (string | number)[]): number {
    return (this.attempt(name, 'number', values) ?? NULL) as number;
  }

  private text(name: string, ...values: (string | number)[]): string {
    return (this.attempt(name, 'string', values) ?? '') as string;
  }

  /**
   * This build lets C++ exceptions out, where PROJ itself would give null. They unwind nothing, so the stack is put
   * back, and the context that they broke off in is not used again.
   */
  private attempt(name: string, returns: string, values: (string | number)[]): unknown {
    const stack = this.wasm.stackSave();
    const types = values.map((value) => typeof value);
    try {
      return this.wasm.ccall(name, returns, types, values);
    } catch (error) {
      if (!Object.hasOwn(error as object, 'excPtr')) throw error;
      this.wasm.stackRestore(stack);
      this.context = this.newContext();
      return null;
    }
  }
}

async function load(): Promise<Proj> {
  const pathOf = (file: string) => packageFile('dist', 'proj', file);
  const unpacked = (file: string) => gunzipSync(readFileSync(pathOf(file)));
  const loader = createRequire(import.meta.url)(pathOf('loader.cjs')) as {
    default(options: { wasmBinary: Uint8Array }): Promise<Emscripten>;
  };
  const wasm = await loader.default({ wasmBinary: unpacked('proj.wasm.gz') });
  wasm.FS.writeFile(DATABASE, unpacked('proj.db.gz'));
  return new Proj(wasm);
}

let loading: Promise<Proj> | undefined;

/** Loads it the first time. */
export const openProj = (): Promise<Proj> => (loading ??= load());
