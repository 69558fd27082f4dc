import itertools
import json
import pickle
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from passerby import InputError, Network

UMBRELLA = """
[chance.rain]
states = ["yes", "no"]
prior = [0.2, 0.8]
[chance.clouds]
states = ["dark", "light"]
given = ["rain"]
table = { yes = [1, 0], no = [0.25, 0.75] }
[decision.umbrella]
options = ["leave", "take"]
[utility.comfort]
given = ["rain", "umbrella"]
table = { yes = [0, 70], no = [100, 70] }
"""


@pytest.fixture
def umbrella():
    return Network("umbrella.toml", text=UMBRELLA)


def test_a_query_gives_the_values_worked_out_by_bayes_rule(umbrella):
    answer = umbrella.query({"clouds": "dark", "rain": None})
    assert answer.beliefs["rain"] == pytest.approx({"yes": 0.5, "no": 0.5})
    assert answer.decisions["umbrella"].utilities == pytest.approx({"leave": 50, "take": 70})
    assert (answer.decisions["umbrella"].best, answer.meu) == ("take", pytest.approx(70))
    assert umbrella.query(prior={"rain": np.array([0.1, 0.9])}).meu == pytest.approx(90)


def test_a_query_is_that_of_the_command_line(command):
    theirs = json.loads(command("net query respond --evidence serious=yes --prior helpful=0.7,0.3 --json"))
    ours = Network("respond").query({"serious": "yes"}, prior={"helpful": [0.7, 0.3]})
    assert (ours.beliefs, ours.meu) == (theirs["beliefs"], theirs["meu"])


def test_deciding_and_batches_agree_with_queries_in_every_case():
    network = Network("respond")
    nodes, decision = network.chance_nodes[:5], network.decisions[0]
    rows = list(itertools.product(*([*network.states(node), None] for node in nodes)))
    answers = network.batch(pd.DataFrame(rows, columns=nodes), act_now=True)
    chosen = set()
    for row, states in enumerate(rows):
        evidence = dict(zip(nodes, states, strict=True))
        expected = network.query(evidence, act_now=True).decisions[decision]
        assert network.decide(evidence) == expected.best == network.states(decision)[answers.best[decision][row]]
        assert answers.utilities[decision][row] == pytest.approx(list(expected.utilities.values()))
        chosen.add(expected.best)
    assert len(chosen) > 1


def test_a_batch_takes_positions_or_names_and_marks_impossible_cases(umbrella):
    by_position = {"clouds": np.array([0, 9, -1, 9, 1], np.int8)[::2], "rain": [-1, -1, 0]}
    for cases in by_position, {"clouds": ["dark", float("nan"), "light"], "rain": np.array(["", "", "yes"])}:
        answers = umbrella.batch(cases, ["rain", "umbrella"])
        np.testing.assert_allclose(answers.beliefs["rain"], [[0.5, 0.5], [0.2, 0.8], [np.nan, np.nan]])
        assert (answers.best["umbrella"].tolist(), answers.possible.tolist()) == ([1, 0, -1], [True, True, False])
    assert umbrella.batch({"rain": []}).beliefs["clouds"].shape == (0, 2)


def test_mistakes_are_named(umbrella):
    numbered = Network("a.toml", text='[chance.die]\nstates = ["1", "2"]\nprior = [0.5, 0.5]')
    for attempt, expected in [
        (lambda: umbrella.decide({"cluods": "dark"}), "did you mean `clouds`"),
        (lambda: umbrella.decide({"clouds": "light", "rain": "yes"}), "impossible"),
        (lambda: umbrella.decide({"umbrella": "take"}), "no open decision"),
        (lambda: umbrella.decide({}, "comfort"), "is a utility"),
        (lambda: umbrella.query(prior={"rain": [float("nan"), 1]}), "not finite"),
        (lambda: umbrella.batch({"clouds": ["drak"]}), "did you mean `dark`"),
        (lambda: umbrella.batch({"clouds": [0, 2]}), "2 in row 1"),
        (lambda: umbrella.batch({"clouds": [0], "rain": [0, 1]}), "has 2 rows"),
        (lambda: numbered.batch({"die": [1]}), "names or positions"),
        (lambda: Network("a.toml", text="\n[chance.a]\nstats = []"), "a.toml:3"),
    ]:
        with pytest.raises(InputError, match=expected):
            attempt()


def test_a_learnt_network_survives_files_and_pickling(umbrella, tmp_path):
    learnt = umbrella.learn({"rain": ["yes"] * 3 + ["no"], "clouds": ["dark"] * 4}, prior_weight=0)
    learnt.save(tmp_path / "learnt.xdsl")
    for copy in Network(tmp_path / "learnt.xdsl"), pickle.loads(pickle.dumps(learnt)):
        assert copy.query().beliefs["rain"]["yes"] == pytest.approx(0.75)


def test_a_notebook_gets_a_diagram(umbrella):
    assert "umbrella" in "".join(ElementTree.fromstring(umbrella._repr_svg_()).itertext())
    assert "50" in "".join(ElementTree.fromstring(umbrella.query({"clouds": "dark"})._repr_svg_()).itertext())
