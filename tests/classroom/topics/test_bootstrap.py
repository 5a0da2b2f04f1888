import pytest

from scratch.classroom import explain, topics
from scratch.core.errors import InputError
from scratch.datasets import vaccine
from tests.classroom.topics import properties

LINE = "x,y\n" + "".join(f"{x},{100 + x}\n" for x in range(8))
ROW_7_IN_ALL = "1,1,7,3,7,2,4,4; 8,5,8,8,3,7,1,7; 2,4,6,7,2,8,5,8"
VOTES = "tree1,tree2,tree3,truth\na,b,b,a\nb,a,b,b\nb,b,a,a\na,a,a,a\n"
SAMPLES = "3,4,4,4; 1,4,4,4; 1,2,4,4"


@pytest.mark.parametrize(("n", "printed"), [(5, "67.2%"), (100, "63.4%"), (10_000, "63.2%")])
def test_the_chance_of_being_drawn(checked, n, printed):
    """James et al., An Introduction to Statistical Learning, exercise 5.2."""
    assert checked("bootstrap", {"in_bag_chance": printed}, "--rows", n).verdicts == {
        "in_bag_chance": "right"
    }


def test_samples_need_no_table(explained, sound):
    steps = explained("bootstrap", "--rows", 5, "--samples", "1,1,2,4,4; 1,2,3,4,5")
    assert steps["in_bag_chance"]["exact"] == "2101/3125"
    assert [steps[f"tree{n}.out_of_bag"]["value"] for n in (1, 2)] == ["3, 5", "none"]
    assert "one-draw-only" in sound("bootstrap", rows=5, samples="1,1,2,4,4; 1,2,3,4,5")


def test_seven_votes_beat_two(sound):
    assert explain("bootstrap", votes="yes=7,no=2").result == "yes"
    sound("bootstrap", votes="yes=2,no=2")


def test_a_row_in_every_sample_has_no_prediction_and_is_not_scored(explained, sound):
    steps = explained("bootstrap", "--samples", ROW_7_IN_ALL, table=LINE)
    predictions = [steps[f"oob_prediction[{row}]"]["value"] for row in range(1, 9)]
    assert predictions == [101, 102, 103, 104, 103, 106, None, 106]
    assert steps["oob_score"]["exact"] == "195/244"
    named = sound("bootstrap", LINE, samples=ROW_7_IN_ALL)
    assert named >= {"never-out-row-scored", "in-bag-trees-voting", "mean-tree-accuracy"}


def test_the_trees_predictions_may_be_given_with_samples_or_with_gaps(sound):
    with_gaps = "tree1,tree2,tree3,truth\na,,,a\nb,a,,b\n,b,a,a\n,,,a\n"
    scores = explain("bootstrap", VOTES, samples=SAMPLES), explain("bootstrap", with_gaps)
    assert [sheet["oob_score"].exact for sheet in scores] == ["2/3", "2/3"]
    assert "in-bag-trees-voting" in sound("bootstrap", VOTES, samples=SAMPLES)
    sound("bootstrap", with_gaps)
    sound("bootstrap", "tree1,tree2,y\n1.5,,1\n2,3,2\n,4,5\n")


def test_a_tree_that_breaks_its_ties_another_way_is_right():
    """Blocked arteries split the first sample as well as chest pain does, and call row 3 well."""
    sheet = explain("bootstrap")
    assert sheet["tree1.prediction[3]"].value == "yes"
    report = sheet.check(
        {"tree1.prediction[3]": "no", "oob_prediction[3]": "no", "oob_score": "3/4"}
    )
    assert {mark.verdict for mark in report.answers} == {"right"}
    assert sheet.check({"tree1.prediction[1]": "yes"}).first_wrong


def test_a_sheet_that_reuses_the_trees_is_the_one_written_afresh():
    used, fresh = (topics.load("bootstrap").ask(None, {}) for _ in range(2))
    used.solve()
    picks = {"tree1.prediction[3]": "no"}
    ours, theirs = ([(k, s.value) for k, s in q.solve(picks).steps.items()] for q in (used, fresh))
    assert ours == theirs and ("tree1.prediction[3]", "no") in ours
    assert not used.changed({"max_depth": 1}).shared


@pytest.mark.parametrize(
    "options", [{"max_features": 2, "seed": 1}, {"max_depth": 1, "voting": "soft"}]
)
def test_forests_and_soft_votes_agree_with_the_library(options):
    properties.python_call_gives_the_result(explain("bootstrap", **options))


def test_samples_are_drawn_where_none_are_given():
    sheet = explain("bootstrap", vaccine(), trees=20, max_depth=2, predict="unit=5")
    assert sheet["prediction"].value < 20
    properties.python_call_gives_the_result(sheet)
    properties.lines_fit_80_columns(sheet)


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (LINE, {"samples": "1,9"}, "from 1 to 8"),
        (LINE, {"rows": 8}, "only one of"),
        (VOTES, {}, "Add --samples"),
        (VOTES, {"samples": "1;2"}, "2 samples for 3 trees"),
        ("tree1,y\n?,a\nb,b\n", {"samples": "2,2"}, "Row 1 is out of bag"),
    ],
)
def test_bad_input_names_its_cause(table, options, cause):
    with pytest.raises(InputError, match=cause):
        explain("bootstrap", table, **options)
