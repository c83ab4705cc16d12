"""Usage: schema_test.py LAB. Holds lab's own reading of lab.schema.json to that of a full validator."""

import copy
import json
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "tools/lab/files/lab.schema.json").read_text())
LABS = {path.parent.name: json.loads(path.read_text()) for path in sorted(ROOT.glob("labs/*/lab.json"))}
LAB = sys.argv.pop(1)
GONE = object()

# These depend on other values in the file, which a schema cannot see.
BEYOND_A_SCHEMA = (
    "earlier whole-number argument", "must be one of", "values needs", "values has the unknown key", 'needs "values"',
    'needs "stage"', 'needs "function"', 'needs "shape"', '"generated"', "nothing can be checked", "has none for the stage",
    "names a stage", "custom_check", "band before it", "not hidden", "must name a whole number", "other arguments",
)  # fmt: skip


def complaint_of_lab(lab):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lab.json").write_text(json.dumps(lab))
        said = subprocess.run([LAB, "list", folder, "--json"], capture_output=True, check=False).stdout
    return json.loads(said).get("error", "")


def complaint_of_schema(lab):
    return "; ".join(error.message for error in Draft7Validator(SCHEMA).iter_errors(lab))


def changed(lab, path, value):
    result = parent = copy.deepcopy(lab)
    for key in path[:-1]:
        parent = parent[key]
    if value is GONE:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return result


def paths_in(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield (*path, key)
        yield from paths_in(value[key], (*path, key))


class LabSchema(unittest.TestCase):
    def test_accepts_every_shipped_lab_and_a_new_one(self):
        Draft7Validator.check_schema(SCHEMA)
        self.assertGreaterEqual(len(LABS), 20)
        for name, lab in LABS.items():
            self.assertEqual(complaint_of_schema(lab), "", name)
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([LAB, "new", "mine", folder], capture_output=True, check=True)
            lab = json.loads(Path(folder, "lab.json").read_text())
            self.assertEqual(json.loads(Path(folder, lab["$schema"]).read_text()), SCHEMA)
            self.assertEqual((complaint_of_schema(lab), complaint_of_lab(lab)), ("", ""))

    def test_agrees_with_lab_about_damaged_files(self):
        draw = random.Random(1)
        refused = 0
        for _ in range(400):
            lab = draw.choice(list(LABS.values()))
            path = draw.choice(list(paths_in(lab)))
            value = draw.choice([GONE, None, True, -1, 0, 0.5, 3, 5000, "", "7", "a b", "word", [], [1, 2, 3], {}])
            damaged = changed(lab, path, value)
            of_lab, of_schema = complaint_of_lab(damaged), complaint_of_schema(damaged)
            refused += bool(of_lab and of_schema)
            # Whether a value fits depends on the type of its argument.
            has_a_type = {"values", "random"} & set(path) and isinstance(value, (int, float))
            if not (of_lab and (has_a_type or any(words in of_lab for words in BEYOND_A_SCHEMA))):
                self.assertEqual(bool(of_schema), bool(of_lab), (lab["name"], path, value, of_lab, of_schema))
        self.assertGreater(refused, 200)


if __name__ == "__main__":
    unittest.main()
