from tienlen_lobby.store.statements import joined


def test_joined_writes_number_their_arguments_on_from_each_other():
    ten = ", ".join(f"${number}" for number in range(1, 11))
    assert joined(
        (("DELETE FROM a WHERE x1 = $2 + $1", 2), (f"INSERT INTO b VALUES ({ten})", 10))
    ) == (
        "WITH write_0 AS (DELETE FROM a WHERE x1 = $2 + $1), "
        "write_1 AS (INSERT INTO b VALUES ($3, $4, $5, $6, $7, $8, $9, $10, $11, $12)) SELECT"
    )
