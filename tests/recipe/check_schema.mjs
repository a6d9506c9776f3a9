// Usage: node check_schema.mjs SCHEMA RECIPE...  Prints whether Ajv accepts each recipe.
import Ajv from "ajv";
import { readFileSync } from "node:fs";

const [schema, ...recipes] = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path)));
const accepts = new Ajv({ strict: false }).compile(schema);
console.log(JSON.stringify(recipes.map((recipe) => accepts(recipe))));
