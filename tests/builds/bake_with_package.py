"""Usage: bake_with_package.py MODEL RECIPE OUTPUT [CLIP...], with any system's Python."""
import sys

import flounce

model, recipe, output, *clips = sys.argv[1:]
flounce.bake(flounce.load(model), flounce.Recipe(recipe), clips or None).write(output)
