import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, make_friedman1

from explorer import InputError
from explorer.tables import DATASETS, identifier_columns, load_dataset

GENERATED = [name for name, dataset in DATASETS.items() if dataset.generator]


@pytest.mark.parametrize("name", DATASETS)
def test_target_is_last_and_no_column_looks_like_an_identifier(name):
    frame = load_dataset(name)
    assert frame.columns[-1] == DATASETS[name].target
    assert set(DATASETS[name].settings) == {"method", "min_gain", "min_leaf", "max_depth", "cut"}
    assert list(identifier_columns(frame)) == ["id"] * (name == "loan_id")


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("noisy_sine", "noisy_sine"),
        ("lihang_5_2", "lihang_5_2"),
        ("lihang_8_2", "lihang_8_2"),
        ("loan", "lihang_5_1_en"),
        ("loan_zh", "lihang_5_1_zh"),
        ("weather", "weather_nominal"),
        ("weather_numeric", "weather_numeric"),
    ],
)
def test_values_are_the_textbooks(textbook, name, file):
    path = textbook / "tables" / f"{file}.csv"
    expected = pd.read_csv(path, dtype={"windy": str})
    pd.testing.assert_frame_equal(load_dataset(name), expected, rtol=1e-14)


def test_real_tables_keep_their_rows_and_gaps():
    assert load_dataset("penguins").isna().sum().tolist() == [0, 0, 2, 2, 2, 11, 0, 2]
    assert load_dataset("diamonds").shape == (53_940, 10)
    assert load_dataset("lenses")["lenses"].value_counts().to_dict() == {"none": 15, "soft": 5, "hard": 4}
    assert np.array_equal(load_dataset("iris").iloc[:, :4], load_iris().data)


def test_friedman_truth_is_scikit_learns():
    x, y = make_friedman1(50, random_state=0)
    frame = pd.DataFrame(x, columns=load_dataset("friedman1").columns[:-1])
    assert np.allclose(DATASETS["friedman1"].generator.truth(frame), y)


@pytest.mark.parametrize("name", GENERATED)
def test_generators_obey_size_seed_and_noise(name):
    assert [len(load_dataset(name, rows=rows)) for rows in (1, 7)] == [1, 7]
    assert load_dataset(name, seed=5).equals(load_dataset(name, seed=5))
    assert not load_dataset(name, seed=5).equals(load_dataset(name, seed=6))
    clean = load_dataset(name, noise=0)
    assert not clean.equals(load_dataset(name))
    if truth := DATASETS[name].generator.truth:
        assert np.array_equal(truth(clean), clean["y"])


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("stairs", {}, "staircase"),
        ("iris", {"rows": 5}, "fixed table"),
        ("xor", {"rows": 0}, "rows"),
        ("xor", {"rows": 10**12}, "limit"),
        ("xor", {"noise": float("nan")}, "noise"),
        ("xor", {"seed": -1}, "seed"),
    ],
)
def test_bad_requests_are_named(name, options, message):
    with pytest.raises(InputError, match=message):
        load_dataset(name, **options)


def test_built_ins_load_without_the_sniffers():
    code = "import sys, explorer.tables as t; t.load_dataset('iris'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"chardet", "clevercsv", "python_calamine", "numba"} & set(modules.split())
