/** A product is `STEP`, `STEP.KEY` or `STEP/FILE`. */
export const stepOfProduct = (product: string): string => product.split(/[./]/)[0]!;

/** Those of the products that some steps could make. */
export const productsOf = (stepNames: readonly string[], products: readonly string[]): string[] =>
  products.filter((product) => stepNames.includes(stepOfProduct(product)));
