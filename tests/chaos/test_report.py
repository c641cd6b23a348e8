from tests.chaos.histories import Evidence
from tests.chaos.report import report
from tests.chaos.run import Outcome


def test_six_zeros_from_no_play_do_not_pass():
    figures, problems = report(Outcome([], [0.5], [1.0], client_errors=[]), faults=5)
    assert list(figures.values())[:8] == [0, 5, 0, 0, 0, 0, 0, 0]
    assert "too little was played: hands is 0, and must be at least 200" in problems


def test_a_count_or_a_clients_error_fails_the_run():
    missing = Evidence("t", histories=[], log={}, records={})
    figures, problems = report(Outcome([missing], [0.5], [1.0], ["ServerError()"]), faults=5)
    assert (figures["stuck_tables"], figures["client_errors"]) == (1, 1)
    assert problems[:2] == [
        "stuck_tables: table t: it is not in the database",
        "client_errors: ServerError()",
    ]
