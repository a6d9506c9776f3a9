"""Seeded recipes for the dancer and the robed dancer."""

# The limits are spelled out so that the set stays as hard whatever the defaults become.
JUDGED = {
    "bake": {"fps": 30, "contact_keys": True},
    "quality": {"penetration": 0.001, "seam_angle": 0.01, "seam_kick": 1.5, "jitter": 2,
                "flip": 120, "stretch": 0.02},
}
BEND_LIMITS = (15, 20, 25, 45)

# Each part's radius, the radius's curve, the colliders that it meets and the presets to try.
PARTS = {
    "hair": (0.07, [[0, 0.5], [0.33, 1], [0.6, 0.9], [1, 0.3]],
             ["head", "chest", "hips", "upper_arm_*"], ("ponytail", "ponytail", "hair", "rope")),
    "skirt": (0.03, [[0, 0.4], [0.5, 1], [1, 1]], ["hips", "thigh_*", "shin_*"],
              ("skirt", "skirt", "cape")),
    "tail": (0.09, [[0, 0.25], [0.5, 1], [0.7, 1], [1, 0.3]], ["head", "chest", "hips"],
             ("tail", "tail", "ponytail", "rope")),
    "sleeve": (0.035, [[0, 0.15], [0.4, 1], [1, 1]], ["forearm_*"], ("skirt", "cape")),
}
ROOTS = {
    "hair": ["Hair_L_0", "Hair_R_0"],
    "skirt": [f"Skirt_{number:02}_0" for number in range(12)],
    "tail": ["Tail_0"],
    "sleeve": [f"Sleeve{half}_{side}_0" for side in "LR" for half in ("Inner", "Outer")],
}
DEMO = {"hair": {"preset": "ponytail", "damping": 0.17}, "skirt": {"preset": "skirt"},
        "tail": {"preset": "tail", "stiffness": 0.12}}


def colliders(robed):
    """The demo's. The robed dancer's limbs taper, and she has forearms."""
    found = [
        {"name": "head", "shape": "sphere", "bone": "Head", "offset": [0, 0.175, -0.005],
         "radius": 0.23},
        {"name": "chest", "shape": "sphere", "bone": "Chest", "offset": [0, 0.025, 0],
         "radius": 0.105},
        {"name": "hips", "shape": "capsule", "bone": "Hips", "offset": [0, -0.015, 0],
         "rotation": [0, 0, 90], "radius": 0.1, "length": 0.04}]
    limbs = [("thigh", "UpperLeg", 0.12, 0.055, 0.2), ("shin", "LowerLeg", 0.1, 0.052, 0.2),
             ("upper_arm", "UpperArm", 0.08, 0.05, 0.1)]
    if robed:
        limbs.append(("forearm", "LowerArm", 0.065, 0.03, 0.13))
    for name, bone, middle, radius, length in limbs:
        found += [{"name": f"{name}_{side}", "shape": "capsule", "bone": f"{bone}_{side}",
                   "offset": [0, middle, 0], "radius": radius, "length": length,
                   **({"end_radius": round(0.85 * radius, 4)} if robed else {})} for side in "LR"]
    return [*found, {"name": "floor", "shape": "plane"}]


def chains(part, settings, thickness=1):
    radius, curve, met, _ = PARTS[part]
    return [{"root": root, **settings, "colliders": [*met, "floor"],
             "radius": {"value": round(radius * thickness, 4), "curve": curve}}
            for root in ROOTS[part]]


def demo_recipe(bend_limit):
    """fixtures/dancer.json with one bend limit for all chains."""
    return {"version": 1, **JUDGED, "colliders": colliders(robed=False),
            "chains": [chain for part, settings in DEMO.items()
                       for chain in chains(part, {**settings, "bend_limit": bend_limit})],
            "links": [{"chains": ["Skirt_*_0"], "ring": True, "slack": 0.3}]}


def random_recipe(random, robed):
    def sometimes(share, **keys):
        return keys if random.random() < share else {}

    def between(low, high):
        return round(random.uniform(low, high), 3)

    recipe = {"version": 1, **JUDGED, "colliders": colliders(robed), "chains": []}
    for part in [*DEMO, "sleeve"] if robed else DEMO:
        recipe["chains"] += chains(part, {
            "preset": random.choice(PARTS[part][3]),
            **sometimes(0.4, damping=between(0.08, 0.35)),
            **sometimes(0.4, stiffness=between(0.02, 0.25)),
            **sometimes(0.7, bend_limit=random.choice(BEND_LIMITS)),
            **sometimes(0.25, limit_angle=random.choice((0, 45, 60, 90))),
        }, between(0.4, 1.1))
    ring = {"chains": ["Skirt_*_0"], "ring": True,
            **random.choice(({"slack": 0.3}, {"compliance": 0.005}, {"slack": 0.15})),
            **sometimes(0.2, subdivisions=1)}
    recipe |= sometimes(0.8, links=[ring])
    recipe["colliders"][-1] |= sometimes(0.3, friction=between(0.1, 0.6))
    recipe |= sometimes(0.2, wind={"velocity": [between(-3, 3), 0, between(-3, 3)]})
    return recipe
