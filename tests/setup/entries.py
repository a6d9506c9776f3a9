"""Takes a recipe's entries apart as docs/directing.md describes, to see what each root gets."""
LISTS = {"exclude", "colliders", "ignore_colliders", "meets", "sync", "forces", "joints", "pins"}


def one_per_root(recipe):
    chains = {}
    for entry in recipe.get("chains", []):
        shared = {key: value for key, value in entry.items() if key not in ("name", "more_roots")}
        for own in [entry["root"], *entry.get("more_roots", [])]:
            own = {"root": own} if isinstance(own, str) else own
            chains[own["root"]] = {**shared, **{
                key: value + shared.get(key, []) if key in LISTS else value
                for key, value in own.items()}}
    return {**recipe, "chains": list(chains.values())} if chains else recipe
